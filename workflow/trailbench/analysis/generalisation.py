"""What carries over from the corpora that systems were developed on to those that they had not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec import Struct

from trailbench.analysis.rows import Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome, Study, accuracy_mark
from trailbench.stats import components, newcombe, share_interval
from trailbench.stats.ranking import Marks, compare_pairs
from trailbench.storage import digest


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


_MEASURES: dict[str, Callable[[Outcome], float | None]] = {
    "accuracy": accuracy_mark,
    "all gold pages read": lambda each: each.gold_read[1],
}


def generalisation(study: Study) -> Iterator[GeneralisationRow | RankingRow]:
    """Each unseen corpus is set against the questions of all development corpora together."""
    known = [run for run in study.runs if run.corpus.role == "development"]
    for run in (run for run in study.runs if run.corpus.role == "unseen" and known):
        for measure, mark in _MEASURES.items():
            before, after = _pooled(known, mark), run.marks(mark)
            systems = [system for system in run.outcomes if before.of[system] and after.of[system]]
            yield from (_row(run, measure, system, before, after) for system in systems)
            if len(set(systems) - run.controls) > 1:
                yield _ranking(run, measure, before, after)


def _pooled(runs: list[CorpusRun], mark: Callable[[Outcome], float | None]) -> Marks:
    """A corpus that is there as plain and as structured text has the same clusters twice."""
    of: defaultdict[str, dict[str, float]] = defaultdict(dict)
    clusters: dict[str, list[tuple[str, int]]] = {}
    for run in runs:
        files = digest([listed.sha256 for listed in run.manifest.documents])
        clusters |= {f"{run.name}/{name}": [(files, cluster)] for name, cluster in run.clusters.items()}
        for system, marks in run.marks(mark).of.items():
            of[system] |= {f"{run.name}/{name}": value for name, value in marks.items()}
    return Marks(of, components(clusters))


def _row(run: CorpusRun, measure: str, system: str, before: Marks, after: Marks) -> GeneralisationRow:
    first, then = share_interval(before.sample(system)), share_interval(after.sample(system))
    figures = (first.value, then.value, first.value - then.value, *newcombe(first, then))
    return GeneralisationRow(run.name, system, len(after.of[system]), measure, len(before.of[system]), *figures)


def _ranking(run: CorpusRun, measure: str, before: Marks, after: Marks) -> RankingRow:
    """A pair keeps its order, or swaps, only if it is told apart on both sides."""
    first, then = (compare_pairs(marks, run.baseline, run.controls) for marks in (before, after))
    pairs = [pair for pair in first if pair in then and run.controls.isdisjoint(pair)]
    shown = [pair for pair in pairs if first[pair].conclusive and then[pair].conclusive]
    swapped = [pair for pair in shown if first[pair].gaps.mean * then[pair].gaps.mean < 0]
    names, holds = "; ".join(map(" and ".join, swapped)), not swapped if shown else None
    return RankingRow(run.name, measure, len(pairs), len(shown) - len(swapped), len(swapped), holds, names)
