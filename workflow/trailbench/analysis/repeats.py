"""How often a system disagrees with itself, where each question is asked several times."""

from collections.abc import Iterator

from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun


@table("repeats")
class RepeatsRow(SystemRow):
    """A system's consistency. It is not known of an export, which has one answer to each question."""

    repeats: int
    other_words: float | None = None
    """The share of the questions on which its answers are not all the same text."""
    disagrees: float | None = None
    """The share on which it was right in some repeats, and not in others."""
    low: float | None = None
    high: float | None = None
    worst_repeat: float | None = None
    """Its share of right answers, had only its worst repeat been run."""
    best_repeat: float | None = None


def consistency(run: CorpusRun) -> Iterator[RepeatsRow]:
    """Yield a row for each system, if the questions were repeated."""
    if run.repeats == 1:
        return
    for system in run.outcomes:
        rows = run.rows(system)
        row = RepeatsRow(run.name, system, rows.id.nunique(), run.repeats)
        if len(rows) and not run.needs[system].variant.answers:
            row.other_words = float((rows.groupby("id").answer.nunique() > 1).mean())
            known = rows[rows.success.notna()]
            if len(known):
                is_mixed = known.groupby("id").success.transform("nunique") > 1
                row.disagrees, row.low, row.high = run.share(known, is_mixed)
                by_repeat = known.groupby("repeat").success.mean()
                row.worst_repeat = float(by_repeat.min())
                row.best_repeat = float(by_repeat.max())
        yield row
