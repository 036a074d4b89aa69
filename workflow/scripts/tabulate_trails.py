"""Writes the trail experiment's tables, its curves and its part of the report."""

from trailbench.analysis.criteria.outcomes import add_criteria
from trailbench.analysis.trails import trail_tables
from trailbench.config.criteria import Criterion
from trailbench.config.settings import Settings
from trailbench.layout import CURVES
from trailbench.pipeline.job import run
from trailbench.report.experiments import write_experiment_report, write_experiment_tables
from trailbench.report.plots import convergence_svg
from trailbench.storage import write_bytes


def main(settings: Settings, criteria: list[Criterion]) -> None:
    tables = trail_tables(settings)
    write_experiment_tables("trails", tables)
    write_bytes(CURVES, convergence_svg(tables.convergence).encode())
    add_criteria(tables, criteria, settings, metrics=("hop_fall", "cross_talk"))
    write_experiment_report("trails", tables, settings)


if __name__ == "__main__":
    run(main)
