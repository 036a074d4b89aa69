"""Write an experiment's own outputs, which do not depend on the main comparison."""

from trailbench.analysis.criteria.outcomes import add_criteria
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import Criterion
from trailbench.config.settings import Settings
from trailbench.experiments.registry import EXPERIMENT_TABLES, EXPERIMENTS
from trailbench.experiments.trails.tables import ConvergenceRow
from trailbench.layout import CURVES, experiment_figures, experiment_report
from trailbench.report.markdown import render_experiment
from trailbench.report.spreadsheets import write_csvs
from trailbench.storage import write_bytes


def write_experiment(name: str, settings: Settings, criteria: list[Criterion]) -> None:
    """Write an experiment's tables, its plot if it has one, and its report."""
    experiment = EXPERIMENTS[name]
    tables = Tables(experiment.tabulate(settings))
    write_csvs(tables, EXPERIMENT_TABLES[name])
    tables.write(experiment_figures(name))
    if CURVES in experiment.outputs(settings):
        from trailbench.report.plots import convergence_svg  # matplotlib takes a second to import

        write_bytes(CURVES, convergence_svg(tables[ConvergenceRow]).encode())
    add_criteria(tables, criteria, settings, experiment.metrics)
    write_bytes(experiment_report(name), render_experiment(name, tables, settings).encode())
