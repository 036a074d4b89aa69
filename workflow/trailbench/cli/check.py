"""Check the results in this folder against the study's criteria, for `trailbench check`."""

from collections.abc import Collection

from trailbench.analysis.criteria.outcomes import CriterionRow, add_criteria, describe
from trailbench.analysis.outages import OutageRow
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import read_criteria
from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import EVERY_METRIC, EXPERIMENT_TABLES, EXPERIMENTS
from trailbench.layout import FIGURES, experiment_figures

# Criteria of these versions are printed, but do not count towards the verdict.
_RETIRED = ("removed", "original of an edited one")


def check(settings: Settings, allowed: Collection[str]) -> tuple[str, bool]:
    """Return the text to print, and whether every criterion in force is met or has an `allowed` outcome."""
    tables = _latest_tables()
    add_criteria(tables, read_criteria(settings.criteria), settings, EVERY_METRIC)
    lines = [_describe_criterion(row) for row in tables[CriterionRow]]
    if tables[OutageRow]:
        return "\n".join(["The run is incomplete, so no criterion is settled. Run it again.", *lines]), False

    in_force = [row for row in tables[CriterionRow] if row.version not in _RETIRED]
    if in_force:
        met = [row for row in in_force if row.outcome == "met"]
        lines.append(f"{len(met)} of {len(in_force)} met.")
    else:
        lines.append("This study states no criteria. See `criteria` in the config.")
    passed = all(row.outcome == "met" or row.outcome in allowed for row in in_force)
    return "\n".join(lines), passed


def _latest_tables() -> Tables:
    """Read the report's tables without its criteria, taking each experiment's tables from the experiment's own file.

    An experiment may have been run by itself, since the last report or with no report at all.
    """
    experiments = [
        name for name, experiment in EXPERIMENTS.items() if experiment.metrics and experiment_figures(name).exists()
    ]
    if not (FIGURES.exists() or experiments):
        raise TrailbenchError("There are no results in this folder to check. Run the workflow first.")

    superseded = ["criteria"]
    for name in experiments:
        superseded += EXPERIMENT_TABLES[name]
    report_rows = Tables.read(FIGURES).rows(without=superseded) if FIGURES.exists() else ()
    tables = Tables(report_rows)
    for name in experiments:
        tables.extend(Tables.read(experiment_figures(name)).rows())
    return tables


def _describe_criterion(row: CriterionRow) -> str:
    subject = ", ".join(name for name in (row.corpus, row.system) if name)
    return f"{row.outcome:<13} {row.id} on {subject}: {describe(row)}"
