"""What a forest is made of, and how systems fare as questions take more hops."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.locating import LocateRow
from trailbench.analysis.outages import count_outages
from trailbench.analysis.quality import hops_of, tokens_per_correct
from trailbench.analysis.rows import (
    FailureRow,
    Hashed,
    Name,
    SystemRow,
    table,
)
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.layout import CorpusFiles
from trailbench.records.forests import CONFIDENCE, NO_TARGET, ForestStats
from trailbench.storage import read_json, read_lines

YARDSTICK = "iterative"


@table("forests")
class ForestRow(Struct):
    corpus: Name
    nodes: int
    within_contract: int
    by_author: int
    extracted: int
    by_model: int
    fallbacks: int
    broken_links: int


@table("links")
class LinksRow(Struct):
    corpus: Name
    kind: Name
    confidence: float
    links: int


@table("ingest")
class IngestRow(Struct):
    corpus: Name
    document: Hashed
    seconds: float


@table("hops")
class HopsRow(SystemRow):
    hops: int
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None
    all_gold: int
    tokens_per_correct: float | None
    against_iterative: float | None


def forest_stats(run: CorpusRun) -> Iterator[Struct]:
    if "forest" not in run.indexes:
        return
    files = CorpusFiles(run.name)
    counts = read_json(files.forest_stats, ForestStats)
    writers = (counts.passports.get(writer, 0) for writer in ("author", "extract", "model", "fallback"))
    by_author, extracted, by_model, fallbacks = writers
    broken = counts.broken_links + sum(each.kind == NO_TARGET for each in counts.problems)
    nodes = sum(counts.nodes.values())
    yield (ForestRow(run.name, nodes, counts.within_contract, by_author, extracted, by_model, fallbacks, broken))
    yield from ([LinksRow(run.name, kind, CONFIDENCE[kind], counts.links.get(kind, 0)) for kind in CONFIDENCE])
    yield from ([IngestRow(run.name, name, seconds) for name, seconds in counts.seconds.items()])
    yield from ([FailureRow(run.name, each.kind, "", each.subject, each.detail) for each in counts.problems])
    for row in read_lines(files.locating, LocateRow):
        row.used = row.mode == run.settings.forest.locate
        yield (row)
        yield from (count_outages(run.name, "locate", "", [row.error]))
        if row.error:
            detail = "Its searches that failed count as misses."
            yield (FailureRow(run.name, f"locate error: {row.error}", "", row.mode, detail))


def by_hops(run: CorpusRun) -> Iterator[HopsRow]:
    groups: defaultdict[int, defaultdict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for system in run.outcomes:
        for outcome in run.attempted(system):
            if hops := hops_of(outcome.question):
                groups[hops][system].append(outcome)
    for hops, systems in sorted(groups.items()):
        yardstick = tokens_per_correct(systems.get(YARDSTICK, []))
        for system, outcomes in systems.items():
            graded = [each for each in outcomes if each.question.answer is not None]
            correct, tokens = sum(each.correct for each in graded), tokens_per_correct(outcomes)
            yield HopsRow(
                run.name,
                system,
                len(graded),
                hops,
                correct,
                *run.share((each.question, each.correct) for each in graded),
                all_gold=sum(bool(each.gold_read[1]) for each in outcomes),
                tokens_per_correct=tokens,
                against_iterative=tokens / yardstick if tokens and yardstick else None,
            )
