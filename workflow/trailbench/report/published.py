"""Others' published figures, and the nearest that a run has to each."""

from collections.abc import Callable, Iterator
from statistics import fmean

import msgspec

from trailbench.analysis.comparisons import PairRow
from trailbench.analysis.forests import HopsRow, IngestRow
from trailbench.analysis.locating import LocateRow
from trailbench.analysis.outages import is_incomplete
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.reviews import ChangeRow, ReviewedRow
from trailbench.analysis.rows import Tables
from trailbench.analysis.trees import TreeRow
from trailbench.report.formatting import figure, number, percent
from trailbench.resources import resource

FAR_HOPS = 3


class Claim(msgspec.Struct, forbid_unknown_fields=True):
    measure: str
    published: str
    ours: str
    systems: list[str] = msgspec.field(default_factory=list)
    against: list[str] = msgspec.field(default_factory=list)
    corpus: dict[str, str] = msgspec.field(default_factory=dict)


class Source(msgspec.Struct, forbid_unknown_fields=True):
    source: str
    setting: str
    claims: list[Claim]


Measure = Callable[[Tables, str, Claim], Iterator[str]]


def read_published() -> list[Source]:
    return msgspec.yaml.decode(resource("published.yaml").read_bytes(), type=list[Source])


def beside(claim: Claim, tables: Tables, most: int) -> list[tuple[str, str]]:
    """Our figures, on each of the first `most` corpora that has any."""
    alike = [row for row in tables[CorpusRow][:most] if claim.corpus.items() <= msgspec.structs.asdict(row).items()]
    alike = [row for row in alike if not is_incomplete(tables, row.corpus)]
    ours = [(row.corpus, ", ".join(_MEASURES[claim.ours](tables, row.corpus, claim))) for row in alike]
    return [(corpus, figures) for corpus, figures in ours if figures]


def _column(table: str, column: str, show: Callable[[float], str]) -> Measure:
    def measure(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
        values = {row.system: getattr(row, column) for row in getattr(tables, table) if row.corpus == corpus}
        return (f"{system} {show(values[system])}" for system in claim.systems if values.get(system) is not None)

    return measure


def _wins(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    for row in (row for row in tables[PairRow] if row.corpus == corpus):
        sides = [(row.system_a, row.only_a), (row.system_b, row.only_b)]
        for (system, won), (other, lost) in (sides, sides[::-1]):
            if system in claim.systems and other in claim.against:
                yield f"{system} {won}–{lost} against {other}"


def _blind_share(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    trees = [row for row in tables[TreeRow] if row.corpus == corpus]
    if pages := sum(row.pages for row in trees):
        yield percent(sum(row.blind_pages for row in trees) / pages)


def _review_changes(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    if reviewed := sum(row.reviewed for row in tables[ReviewedRow] if row.corpus == corpus):
        yield f"{sum(row.corpus == corpus for row in tables[ChangeRow])} of {reviewed} reviewed"


def _far_hops(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    for system in claim.systems:
        rows = [row for row in tables[HopsRow] if (row.corpus, row.system) == (corpus, system) and row.hops >= FAR_HOPS]
        if questions := sum(row.questions for row in rows):
            yield f"{system} {sum(row.correct for row in rows)}/{questions}"


def _against_iterative(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    for row in tables[HopsRow]:
        if row.corpus == corpus and row.system in claim.systems and row.hops >= FAR_HOPS and row.against_iterative:
            yield f"{row.system} {row.against_iterative:.2f} at {row.hops} hops"


def _locate(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    for row in tables[LocateRow]:
        if row.corpus == corpus and row.used and row.p95_seconds is not None:
            yield figure(row.p95_seconds * 1000)


def _ingest(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    if seconds := [row.seconds for row in tables[IngestRow] if row.corpus == corpus]:
        yield figure(fmean(seconds))


_MEASURES: dict[str, Measure] = {
    "accuracy": _column("accuracy", "accuracy", percent),
    "all_evidence": _column("retrieval", "all_rate", percent),
    "prompt_tokens": _column("tokens", "median_prompt_tokens", number),
    "cost": _column("cost", "usd_per_1000", figure),
    "median_seconds": _column("latency", "median_seconds", figure),
    "p95_seconds": _column("latency", "p95_seconds", figure),
    "wins": _wins,
    "blind_share": _blind_share,
    "review_changes": _review_changes,
    "far_hops": _far_hops,
    "against_iterative": _against_iterative,
    "locate": _locate,
    "ingest": _ingest,
}
