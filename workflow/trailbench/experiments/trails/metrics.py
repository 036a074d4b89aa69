"""The figures of the trail experiment that a criterion can be about."""

from collections.abc import Iterator

from trailbench.analysis.criteria.metrics import Measurement
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import Where
from trailbench.experiments.trails.tables import RegressionRow, TrailEffectRow


def hop_fall(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Measure how far hops fell by the last pass: from the cold pass or from the control, whichever is less."""
    for row in tables[TrailEffectRow]:
        if row.arm != where.arm or row.split != where.split or where.system not in (None, row.system):
            continue
        fall = min(row.fall, row.control_fall)
        low = _lesser(row.fall_low, row.control_low)
        high = _lesser(row.fall_high, row.control_high)
        doubt = "It has no interval." if low is None else ""
        note = f"Headroom {row.headroom:.0%}."
        yield Measurement(row.corpus, row.system, fall, row.questions, low, high, doubt, note)


def _lesser(first: float | None, second: float | None) -> float | None:
    """Return the lesser of two bounds, or None if either is missing."""
    if first is None or second is None:
        return None
    return min(first, second)


def cross_talk(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Count the questions that went from right to wrong, and did not in the control, among those right at first."""
    right_at_first = {(row.corpus, row.system): row.right_at_first for row in tables[TrailEffectRow]}
    for (corpus, system), questions in right_at_first.items():
        if where.system not in (None, system):
            continue
        regressed_ids = set()
        for row in tables[RegressionRow]:
            in_arm = (row.corpus, row.system, row.arm) == (corpus, system, where.arm)
            in_split = where.split in (None, row.split)
            if in_arm and in_split and not row.control_too:
                regressed_ids.add(row.id)
        yield Measurement(corpus, system, len(regressed_ids), questions)
