"""Drawing: what all of the report's plots share, and the curves of trail learning."""

import io
from typing import TYPE_CHECKING, get_args

from trailbench.records.tables import ConvergenceRow
from trailbench.records.trails import Arm, Split

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def convergence_svg(rows: list[ConvergenceRow]) -> str:
    """A row of panels for each corpus and system, with a panel for each split."""
    import matplotlib

    # A name is never mathematics, and the same figures give the same file.
    with matplotlib.rc_context({"text.parse_math": False, "svg.hashsalt": "", "svg.fonttype": "none", "font.size": 9}):
        text = io.StringIO()
        _convergence(rows).savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _convergence(rows: list[ConvergenceRow]) -> "Figure":
    from matplotlib.figure import Figure

    subjects = list(dict.fromkeys((row.corpus, row.system) for row in rows))
    figure = Figure(figsize=(10, 2.8 * max(1, len(subjects))), layout="constrained")
    grid = figure.subplots(max(1, len(subjects)), 3, sharey="row", squeeze=False)
    for subject, panels in zip(subjects, grid, strict=False):
        for split, panel in zip(get_args(Split), panels, strict=True):
            points = [row for row in rows if (row.corpus, row.system, row.split) == (*subject, split)]
            panel.set(title=f"{subject[1]} on {subject[0]}: {split}", xlabel="pass (0 is cold)")
            for arm, marker in zip(get_args(Arm) if points else (), "os^x", strict=False):
                curve = [row for row in points if row.arm == arm]
                numbers = [row.number for row in curve]
                panel.plot(numbers, [row.hops for row in curve], marker=marker, label=arm)
                low, high = [row.low or row.hops for row in curve], [row.high or row.hops for row in curve]
                panel.fill_between(numbers, low, high, alpha=0.1)
            if points:
                panel.axhline(points[0].floor, color="grey", linestyle=":", label="floor")
        panels[0].set(ylabel="hops to evidence", ylim=(0, None))
    figure.legend(*grid[0][0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
