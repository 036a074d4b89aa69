"""Read the figures that others have published, and find the nearest that a run has to each."""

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

# A question counts as far if its evidence takes at least this many hops.
FAR_HOPS = 3


class Claim(msgspec.Struct, forbid_unknown_fields=True):
    """One published figure, and how to find ours."""

    measure: str
    published: str
    ours: str
    """The name of our nearest measure, in `_MEASURES`."""
    systems: list[str] = msgspec.field(default_factory=list)
    against: list[str] = msgspec.field(default_factory=list)
    corpus: dict[str, str] = msgspec.field(default_factory=dict)
    """The values that a corpus's row must have for our figure to be shown."""


class Publication(msgspec.Struct, forbid_unknown_fields=True):
    """The claims of one source, and the setting in which they were measured."""

    source: str
    setting: str
    claims: list[Claim]


Measure = Callable[[Tables, str, Claim], Iterator[str]]
"""A function that yields our figures for a claim on one corpus, as text."""


def read_published() -> list[Publication]:
    """Return the publications in resources/published.yaml."""
    return msgspec.yaml.decode(resource("published.yaml").read_bytes(), type=list[Publication])


def beside(claim: Claim, tables: Tables, most: int) -> list[tuple[str, str]]:
    """Return (corpus, our figures) for a claim, for each of the first `most` corpora that has such figures."""
    results = []
    for row in tables[CorpusRow][:most]:
        matches_claim = claim.corpus.items() <= msgspec.structs.asdict(row).items()
        if not matches_claim or is_incomplete(tables, row.corpus):
            continue
        measure = _MEASURES[claim.ours]
        figures = ", ".join(measure(tables, row.corpus, claim))
        if figures:
            results.append((row.corpus, figures))
    return results


def _column(table: str, column: str, show: Callable[[float], str]) -> Measure:
    """Return a measure that reads one column of a table, for each of the claim's systems."""

    def measure(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
        values = {row.system: getattr(row, column) for row in getattr(tables, table) if row.corpus == corpus}
        for system in claim.systems:
            if values.get(system) is not None:
                yield f"{system} {show(values[system])}"

    return measure


def _wins(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield the questions won and lost by each of the claim's systems, against each system that it is compared with."""
    for row in tables[PairRow]:
        if row.corpus != corpus:
            continue
        if row.system_a in claim.systems and row.system_b in claim.against:
            yield f"{row.system_a} {row.only_a}–{row.only_b} against {row.system_b}"
        if row.system_b in claim.systems and row.system_a in claim.against:
            yield f"{row.system_b} {row.only_b}–{row.only_a} against {row.system_a}"


def _blind_share(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield the share of the corpus's pages that are blind."""
    trees = [row for row in tables[TreeRow] if row.corpus == corpus]
    pages = sum(row.pages for row in trees)
    if pages:
        yield percent(sum(row.blind_pages for row in trees) / pages)


def _review_changes(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield how many of the reviewed verdicts the review changed."""
    reviewed = sum(row.reviewed for row in tables[ReviewedRow] if row.corpus == corpus)
    if reviewed:
        changes = [row for row in tables[ChangeRow] if row.corpus == corpus]
        yield f"{len(changes)} of {reviewed} reviewed"


def _far_hops(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield how many of the far questions each system answered correctly."""
    far_rows = _far_rows(tables, corpus)
    for system in claim.systems:
        rows = [row for row in far_rows if row.system == system]
        questions = sum(row.questions for row in rows)
        if questions:
            yield f"{system} {sum(row.correct for row in rows)}/{questions}"


def _against_iterative(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield each system's tokens as a ratio to the iterative agent's, on far questions, by number of hops."""
    for row in _far_rows(tables, corpus):
        if row.system in claim.systems and row.against_iterative:
            yield f"{row.system} {row.against_iterative:.2f} at {row.hops} hops"


def _far_rows(tables: Tables, corpus: str) -> list[HopsRow]:
    return [row for row in tables[HopsRow] if row.corpus == corpus and row.hops >= FAR_HOPS]


def _locate(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield the 95th percentile of the milliseconds that `locate` takes."""
    for row in tables[LocateRow]:
        if row.corpus == corpus and row.used and row.p95_seconds is not None:
            yield figure(row.p95_seconds * 1000)


def _ingest(tables: Tables, corpus: str, claim: Claim) -> Iterator[str]:
    """Yield the mean seconds that ingesting a document takes."""
    seconds = [row.seconds for row in tables[IngestRow] if row.corpus == corpus]
    if seconds:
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
