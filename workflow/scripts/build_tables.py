"""Computes the report's tables. With no criteria, it writes only those that need not wait for the experiments."""

from trailbench.analysis.criteria.outcomes import add_criteria
from trailbench.analysis.rows import Tables
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.criteria import Criterion
from trailbench.config.settings import Settings
from trailbench.experiments.registry import EVERY_METRIC, included
from trailbench.layout import FIGURES, MADE_FROM, experiment_figures
from trailbench.pipeline.job import run
from trailbench.records.stored import MadeFrom
from trailbench.report.bundles.recording import record_run
from trailbench.report.spreadsheets import write_csvs
from trailbench.storage import write_json


def main(
    settings: Settings,
    roles: list[str],
    names: list[str],
    criteria: list[Criterion] | None = None,
    made_from: dict[str, str] | None = None,
) -> None:
    study = Study(settings, roles)
    tables = build_tables(study)
    if criteria is not None:
        for experiment in included(settings):
            tables.extend(Tables.read(experiment_figures(experiment.name)).rows())
        add_criteria(tables, criteria, settings, EVERY_METRIC)
        tables.write(FIGURES)
        record_run(study, tables)
        write_json(MADE_FROM, MadeFrom(made_from or {}))
    write_csvs(tables, names)


if __name__ == "__main__":
    run(main)
