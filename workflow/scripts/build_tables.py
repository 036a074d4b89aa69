"""Computes every table of the report."""

from trailbench.analysis.criteria.outcomes import add_criteria
from trailbench.analysis.study import Study
from trailbench.analysis.tables import add_experiment, build_tables
from trailbench.config.criteria import Criterion
from trailbench.config.settings import Settings
from trailbench.disputes.recording import record_run
from trailbench.layout import FIGURES
from trailbench.pipeline.job import run
from trailbench.report.spreadsheets import write_csvs
from trailbench.storage import write_json


def main(
    settings: Settings, roles: list[str], experiments: list[str], criteria: list[Criterion], names: list[str]
) -> None:
    study = Study(settings, roles)
    tables = build_tables(study)
    for name in experiments:
        add_experiment(tables, name)
    add_criteria(tables, criteria, settings)
    write_csvs(tables, names)
    write_json(FIGURES, tables)
    record_run(study, tables)


if __name__ == "__main__":
    run(main)
