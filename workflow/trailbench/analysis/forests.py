"""What a forest is made of, and how systems fare as questions take more hops."""

from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.aggregates import per_correct
from trailbench.analysis.locating import LocateRow
from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import Count, FailureRow, Hashed, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.layout import CorpusFiles
from trailbench.records.forests import CONFIDENCE, NO_TARGET, ForestStats
from trailbench.storage import read_json, read_lines

YARDSTICK = "iterative"


@table("forests")
class ForestRow(Struct):
    """A forest's nodes, by who wrote their passports."""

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
    """The number of a forest's links of one kind."""

    corpus: Name
    kind: Name
    confidence: float
    links: int


@table("ingest")
class IngestRow(Struct):
    """The time that one document took to enter the forest."""

    corpus: Name
    document: Hashed
    seconds: float


@table("hops")
class HopsRow(SystemRow):
    """A system's results on the questions that need this many hops."""

    hops: int
    correct: Count
    accuracy: float | None
    low: float | None
    high: float | None
    all_gold: Count
    tokens_per_correct: float | None
    against_iterative: float | None


def forest_stats(run: CorpusRun) -> Iterator[Struct]:
    """Yield what the corpus's forest is made of and how well it locates, if a system used one."""
    if "forest" not in run.indexes:
        return
    files = CorpusFiles(run.name)
    stats = read_json(files.forest_stats, ForestStats)
    yield ForestRow(
        run.name,
        nodes=sum(stats.nodes.values()),
        within_contract=stats.within_contract,
        by_author=stats.passports.get("author", 0),
        extracted=stats.passports.get("extract", 0),
        by_model=stats.passports.get("model", 0),
        fallbacks=stats.passports.get("fallback", 0),
        broken_links=stats.broken_links + sum(problem.kind == NO_TARGET for problem in stats.problems),
    )
    for kind, confidence in CONFIDENCE.items():
        yield LinksRow(run.name, kind, confidence, stats.links.get(kind, 0))
    for document, seconds in stats.seconds.items():
        yield IngestRow(run.name, document, seconds)
    for problem in stats.problems:
        yield FailureRow(run.name, problem.kind, "", problem.subject, problem.detail)

    for row in read_lines(files.locating, LocateRow):
        row.used = row.mode == run.settings.forest.locate
        yield row
        yield from count_outages(run.name, "locate", "", [row.error])
        if row.error:
            detail = "Its searches that failed count as misses."
            yield FailureRow(run.name, f"locate error: {row.error}", "", row.mode, detail)


def by_hops(run: CorpusRun) -> Iterator[HopsRow]:
    """Yield each system's results on the questions of each number of hops."""
    frame = run.frame
    for hops in sorted(set(frame.hops.dropna()) - {0}):
        of_hops = frame[frame.hops == hops]
        yardstick = per_correct(of_hops[of_hops.system == YARDSTICK], "tokens")
        for system, rows in of_hops.groupby("system", sort=False):
            graded = rows[rows.correctness.notna()]
            tokens = per_correct(rows, "tokens")
            yield HopsRow(
                run.name,
                str(system),
                graded.id.nunique(),
                int(hops),
                run.count(graded.correctness),
                *run.share(graded, graded.correctness),
                all_gold=run.count(rows.all_gold),
                tokens_per_correct=tokens,
                against_iterative=tokens / yardstick if tokens and yardstick else None,
            )
