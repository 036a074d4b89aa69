"""Work that an outage left undone. While a corpus has any, its systems are not compared."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from trailbench.analysis.rows import Name, Tables, table
from trailbench.analysis.study import CorpusRun
from trailbench.errors import NOTHING_READABLE, is_outage


@table("outages")
class OutageRow(Struct):
    corpus: Name
    stage: Name
    system: Name
    kind: Name
    count: int


def count_outages(corpus: str, stage: str, system: str, statuses: Iterable[str | None]) -> list[OutageRow]:
    counts = Counter(status for status in statuses if status and is_outage(status))
    return [OutageRow(corpus, stage, system, kind, count) for kind, count in sorted(counts.items())]


def corpus_outages(run: CorpusRun) -> Iterator[OutageRow]:
    documents = run.manifest.documents
    yield from count_outages(run.name, "pages", "", (each.fault for each in documents))
    if not run.manifest.has_text:
        yield OutageRow(run.name, "pages", "", NOTHING_READABLE, len(documents))
    for name, build in run.indexes.items():
        yield from count_outages(run.name, f"{name} index", "", build.failures)
    for system, lines in run.retrievals.items():
        yield from count_outages(run.name, "retrieval", system, (line.status for line in lines))
    for system, outcomes in run.outcomes.items():
        yield from count_outages(run.name, "answers", system, (each.answer.status for each in outcomes))
        yield from count_outages(run.name, "judgments", system, (each.judgment.status for each in outcomes))


def is_incomplete(tables: Tables, corpus: str) -> bool:
    return any(row.corpus == corpus for row in tables[OutageRow])
