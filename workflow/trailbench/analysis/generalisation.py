"""What carries over from the corpora that systems were developed on to those that they had not seen."""

from collections.abc import Callable, Iterator
from itertools import combinations

from msgspec import Struct

from trailbench.analysis.quality import gold_read
from trailbench.analysis.rows import Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Study
from trailbench.stats import newcombe


@table("generalisation")
class GeneralisationRow(SystemRow):
    measure: Name
    development_questions: int
    development: float
    unseen: float
    drop: float
    low: float
    high: float


@table("ranking")
class RankingRow(Struct):
    corpus: Name
    measure: Name
    pairs: int
    kept: int
    swapped: int
    holds: bool | None
    which: Name


def _evidence(run: CorpusRun, system: str) -> list[bool]:
    found = (gold_read(each.question, each.answer.read)[1] for each in run.attempted(system))
    return [every for every in found if every is not None]


_MEASURES: dict[str, Callable[[CorpusRun, str], list[bool]]] = {
    "accuracy": lambda run, system: [each.correct for each in run.graded(system)],
    "all gold pages read": _evidence,
}


def generalisation(study: Study) -> Iterator[GeneralisationRow | RankingRow]:
    """Each unseen corpus is set against the questions of all development corpora together."""
    known = [run for run in study.runs if run.corpus.role == "development"]
    for run in (run for run in study.runs if run.corpus.role == "unseen"):
        for measure in _MEASURES:
            rows = list(_rows(known, run, measure))
            yield from (rows)
            if pairs := list(combinations([row for row in rows if row.system not in run.controls], 2)):
                swapped = [(a, b) for a, b in pairs if (a.development - b.development) * (a.unseen - b.unseen) < 0]
                kept = sum((a.development - b.development) * (a.unseen - b.unseen) > 0 for a, b in pairs)
                names = "; ".join(f"{a.system} and {b.system}" for a, b in swapped)
                holds = False if swapped else True if kept else None
                yield (RankingRow(run.name, measure, len(pairs), kept, len(swapped), holds, names))


def _rows(known: list[CorpusRun], run: CorpusRun, measure: str) -> Iterator[GeneralisationRow]:
    for system in run.outcomes:
        before = [mark for each in known for mark in _MEASURES[measure](each, system)]
        if before and (after := _MEASURES[measure](run, system)):
            rates = sum(before) / len(before), sum(after) / len(after)
            interval = newcombe(sum(before), len(before), sum(after), len(after))
            yield GeneralisationRow(
                run.name, system, len(after), measure, len(before), *rates, rates[0] - rates[1], *interval
            )
