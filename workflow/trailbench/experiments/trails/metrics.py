"""The figures of the trail experiment that a criterion can be about."""

from collections.abc import Iterator

from trailbench.analysis.criteria.metrics import Measurement
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import Where
from trailbench.experiments.trails.tables import RegressionRow, TrailEffectRow


def hop_fall(tables: Tables, where: Where) -> Iterator[Measurement]:
    """The lesser of the falls from the cold pass and from the control."""
    for row in tables[TrailEffectRow]:
        if (row.arm, row.split) == (where.arm, where.split) and where.system in (None, row.system):
            ends = [(row.fall_low, row.control_low), (row.fall_high, row.control_high)]
            low, high = (None if a is None or b is None else min(a, b) for a, b in ends)
            note, doubt = f"Headroom {row.headroom:.0%}.", "It has no interval." if low is None else ""
            yield Measurement(
                row.corpus, row.system, min(row.fall, row.control_fall), row.questions, low, high, doubt, note
            )


def cross_talk(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Questions that went from right to wrong, and did not in the control, of those that were right at first."""
    asked = {(row.corpus, row.system): row.right_at_first for row in tables[TrailEffectRow]}
    for (corpus, system), questions in asked.items():
        if where.system in (None, system):
            rows = (
                row for row in tables[RegressionRow] if (row.corpus, row.system, row.arm) == (corpus, system, where.arm)
            )
            turned = {row.id for row in rows if not row.control_too and where.split in (None, row.split)}
            yield Measurement(corpus, system, len(turned), questions)
