"""Work that an outage left undone. While a corpus has any, its systems are not compared."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from trailbench.analysis.rows import Name, Tables, table
from trailbench.analysis.study import CorpusRun
from trailbench.errors import NOTHING_READABLE, is_outage


@table("outages")
class OutageRow(Struct):
    """How many pieces of one stage's work met one kind of fault."""

    corpus: Name
    stage: Name
    system: Name
    kind: Name
    count: int


def count_outages(corpus: str, stage: str, system: str, statuses: Iterable[str | None]) -> list[OutageRow]:
    """Return a row for each kind of outage among these statuses."""
    counts = Counter(status for status in statuses if status and is_outage(status))
    return [OutageRow(corpus, stage, system, kind, count) for kind, count in sorted(counts.items())]


def corpus_outages(run: CorpusRun) -> Iterator[OutageRow]:
    """Yield the outages of every stage of one corpus."""
    documents = run.manifest.documents
    yield from count_outages(run.name, "pages", "", (document.fault for document in documents))
    if not run.manifest.has_text:
        yield OutageRow(run.name, "pages", "", NOTHING_READABLE, len(documents))
    for name, build in run.indexes.items():
        yield from count_outages(run.name, f"{name} index", "", build.failures)
    for system, lines in run.retrievals.items():
        yield from count_outages(run.name, "retrieval", system, (line.status for line in lines))
    for system, outcomes in run.outcomes.items():
        yield from count_outages(run.name, "answers", system, (outcome.answer.status for outcome in outcomes))
        yield from count_outages(run.name, "judgments", system, (outcome.judgment.status for outcome in outcomes))
        scores = [score for outcome in outcomes for score in outcome.scores.values()]
        yield from count_outages(run.name, "scores", system, (score.status for score in scores))


def is_incomplete(tables: Tables, corpus: str) -> bool:
    """Say whether an outage left any of a corpus's work undone."""
    return any(row.corpus == corpus for row in tables[OutageRow])
