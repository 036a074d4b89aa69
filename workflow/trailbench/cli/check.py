"""The criteria, held against the results in this folder."""

from collections.abc import Collection

from trailbench.analysis.criteria.outcomes import CriterionRow, add_criteria, describe
from trailbench.analysis.outages import OutageRow
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import read_criteria
from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import EVERY_METRIC, EXPERIMENT_TABLES, EXPERIMENTS
from trailbench.layout import FIGURES, experiment_figures

_RETIRED = ("removed", "original of an edited one")


def check(settings: Settings, allowed: Collection[str]) -> tuple[str, bool]:
    """What to print, and whether every criterion in force passes."""
    # An experiment may have been run by itself, since the last report or with none.
    own = [name for name, each in EXPERIMENTS.items() if each.metrics and experiment_figures(name).exists()]
    if not (FIGURES.exists() or own):
        raise TrailbenchError("There are no results in this folder to check. Run the workflow first.")
    superseded = ["criteria", *(table for name in own for table in EXPERIMENT_TABLES[name])]
    tables = Tables(Tables.read(FIGURES).rows(without=superseded) if FIGURES.exists() else ())
    for name in own:
        tables.extend(Tables.read(experiment_figures(name)).rows())
    add_criteria(tables, read_criteria(settings.criteria), settings, EVERY_METRIC)
    lines = [
        f"{row.outcome:<13} {row.id} on {', '.join(filter(None, [row.corpus, row.system]))}: {describe(row)}"
        for row in tables[CriterionRow]
    ]
    in_force = [row for row in tables[CriterionRow] if row.version not in _RETIRED]
    met = sum(row.outcome == "met" for row in in_force)
    summary = (
        f"{met} of {len(in_force)} met." if in_force else "This study states no criteria. See `criteria` in the config."
    )
    if tables[OutageRow]:
        return "\n".join(["The run is incomplete, so no criterion is settled. Run it again.", *lines]), False
    return "\n".join([*lines, summary]), all(row.outcome in ("met", *allowed) for row in in_force)
