"""The criteria, held against the results in this folder."""

from collections.abc import Collection

from trailbench.analysis.criteria.outcomes import add_criteria, describe
from trailbench.config.criteria import read_criteria
from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.layout import FIGURES, experiment_figures
from trailbench.records.tables import EXPERIMENT_TABLES, Tables
from trailbench.storage import read_json

_RETIRED = ("removed", "original of an edited one")


def check(settings: Settings, allowed: Collection[str]) -> tuple[str, bool]:
    """What to print, and whether every criterion in force passes."""
    trails = experiment_figures("trails")
    if not (FIGURES.exists() or trails.exists()):
        raise TrailbenchError("There are no results in this folder to check. Run the workflow first.")
    tables = read_json(FIGURES, Tables) if FIGURES.exists() else Tables()
    if trails.exists():
        found = read_json(trails, Tables)
        tables.outages += found.outages
        for name in EXPERIMENT_TABLES["trails"]:
            setattr(tables, name, getattr(found, name))
    tables.criteria = []
    add_criteria(tables, read_criteria(settings.criteria), settings)
    lines = [
        f"{row.outcome:<13} {row.id} on {', '.join(filter(None, [row.corpus, row.system]))}: {describe(row)}"
        for row in tables.criteria
    ]
    if not (in_force := [row for row in tables.criteria if row.version not in _RETIRED]):
        raise TrailbenchError("There is no criterion to check.")
    met = sum(row.outcome == "met" for row in in_force)
    summary = f"{met} of {len(in_force)} met."
    if tables.outages:
        return "\n".join(["The run is incomplete, so no criterion is settled. Run it again.", *lines]), False
    return "\n".join([*lines, summary]), all(row.outcome in ("met", *allowed) for row in in_force)
