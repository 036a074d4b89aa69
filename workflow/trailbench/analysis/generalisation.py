"""What carries over from the corpora that systems were developed on to those that they had not seen."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.rows import Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Study
from trailbench.stats import components, newcombe, share_interval
from trailbench.stats.ranking import SystemScores, compare_pairs
from trailbench.storage import digest


@table("generalisation")
class GeneralisationRow(SystemRow):
    """How far one measure of a system drops on an unseen corpus."""

    measure: Name
    development_questions: int
    development: float
    unseen: float
    drop: float
    low: float
    high: float


@table("ranking")
class RankingRow(Struct):
    """Whether the order of the systems holds on an unseen corpus."""

    corpus: Name
    measure: Name
    pairs: int
    kept: int
    swapped: int
    holds: bool | None
    which: Name


# Each measure, and its column of the outcomes' frame.
_MEASURES = {"accuracy": "correctness", "all gold pages read": "all_gold"}


def generalisation(study: Study) -> Iterator[GeneralisationRow | RankingRow]:
    """Set each unseen corpus against the questions of all development corpora together."""
    known = [run for run in study.runs if run.corpus.role == "development"]
    unseen = [run for run in study.runs if run.corpus.role == "unseen"]
    if not known:
        return
    for run in unseen:
        for measure, column in _MEASURES.items():
            before = _pooled(known, column)
            after = run.scores(column)
            systems = [system for system in run.outcomes if before.of[system] and after.of[system]]
            yield from (_row(run, measure, system, before, after) for system in systems)
            if len(set(systems) - run.controls) > 1:
                yield _ranking(run, measure, before, after)


def _pooled(runs: list[CorpusRun], column: str) -> SystemScores:
    """Join the scores of several corpora. One that is there as plain and as structured text has its clusters twice."""
    by_system: defaultdict[str, dict[str, float]] = defaultdict(dict)
    clusters: dict[str, list[tuple[str, int]]] = {}
    for run in runs:
        files = digest([listed.sha256 for listed in run.manifest.documents])
        for question_id, cluster in run.clusters.items():
            clusters[f"{run.name}/{question_id}"] = [(files, cluster)]
        for system, values in run.scores(column).of.items():
            by_system[system] |= {f"{run.name}/{question_id}": value for question_id, value in values.items()}
    return SystemScores(by_system, components(clusters))


def _row(run: CorpusRun, measure: str, system: str, before: SystemScores, after: SystemScores) -> GeneralisationRow:
    development = share_interval(before.sample(system))
    unseen = share_interval(after.sample(system))
    low, high = newcombe(development, unseen)
    return GeneralisationRow(
        run.name,
        system,
        len(after.of[system]),
        measure,
        development_questions=len(before.of[system]),
        development=development.value,
        unseen=unseen.value,
        drop=development.value - unseen.value,
        low=low,
        high=high,
    )


def _ranking(run: CorpusRun, measure: str, before: SystemScores, after: SystemScores) -> RankingRow:
    """Count the pairs that keep their order, and those that swap. Either needs them told apart on both sides."""
    development = compare_pairs(before, run.baseline, run.controls)
    unseen = compare_pairs(after, run.baseline, run.controls)
    pairs = [pair for pair in development if pair in unseen and run.controls.isdisjoint(pair)]
    told_apart = [pair for pair in pairs if development[pair].conclusive and unseen[pair].conclusive]
    swapped = [pair for pair in told_apart if development[pair].gaps.mean * unseen[pair].gaps.mean < 0]
    return RankingRow(
        run.name,
        measure,
        pairs=len(pairs),
        kept=len(told_apart) - len(swapped),
        swapped=len(swapped),
        holds=not swapped if told_apart else None,
        which="; ".join(f"{first} and {second}" for first, second in swapped),
    )
