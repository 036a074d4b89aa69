"""The figures that a criterion can be about. Each comes from the report's tables alone, so anyone can check it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from trailbench.analysis.forests import ForestRow
from trailbench.analysis.locating import LocateRow
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.quality import VerdictRow
from trailbench.analysis.rows import FailureRow, Tables
from trailbench.config.criteria import Metric, Where
from trailbench.stats import ALPHA, bootstrap, mcnemar, wilson


@dataclass(frozen=True)
class Measurement:
    corpus: str
    system: str
    figure: float | None
    questions: int | None
    low: float | None = None
    high: float | None = None
    doubt: str = ""
    """Why the figure cannot settle a claim, whatever it is."""
    note: str = ""


def _graded(tables: Tables, corpus: str, system: str | None, where: Where) -> dict[str, VerdictRow]:
    rows = (row for row in tables[VerdictRow] if (row.corpus, row.system) == (corpus, system) and row.graded)
    return {row.id: row for row in rows if (row.hops or 0) >= (where.least_hops or 0)}


def _pairs(tables: Tables, where: Where) -> Iterator[tuple[str, list[tuple[VerdictRow, VerdictRow]]]]:
    for corpus in (row.corpus for row in tables[CorpusRow]):
        first, second = (_graded(tables, corpus, system, where) for system in (where.system, where.against))
        if pairs := [(row, second[name]) for name, row in first.items() if name in second]:
            yield corpus, pairs


def accuracy(tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus in (row.corpus for row in tables[CorpusRow]):
        if rows := _graded(tables, corpus, where.system, where).values():
            correct = sum(row.verdict == "correct" for row in rows)
            yield Measurement(corpus, "", correct / len(rows), len(rows), *wilson(correct, len(rows)))


def accuracy_lead(tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus, pairs in _pairs(tables, where):
        leads = [(a.verdict == "correct") - (b.verdict == "correct") for a, b in pairs]
        won, lost = leads.count(1), leads.count(-1)
        p = mcnemar(won, lost)
        doubt = "That is not significant." if p >= ALPHA else ""
        low, high = bootstrap(leads, [1] * len(leads), range(len(leads))) or (None, None)
        note = f"Won {won}, lost {lost}, p = {p:.3f}."
        yield Measurement(corpus, "", (won - lost) / len(leads), len(leads), low, high, doubt, note)


def token_ratio(tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus, pairs in _pairs(tables, where):
        tokens = [[row.tokens for row in side] for side in zip(*pairs, strict=True)]
        right = [[row.verdict == "correct" for row in side] for side in zip(*pairs, strict=True)]
        if not (any(right[0]) and any(right[1]) and any(tokens[1])):
            yield Measurement(corpus, "", None, len(pairs), doubt="A system has no correct answer.")
            continue
        ratio = sum(tokens[0]) / sum(right[0]) / (sum(tokens[1]) / sum(right[1]))
        low, high = bootstrap([tokens[0], right[1]], [tokens[1], right[0]], range(len(pairs))) or (None, None)
        yield Measurement(corpus, "", ratio, len(pairs), low, high, "It has no interval." if low is None else "")


def locate_recall_at_5(tables: Tables, where: Where) -> Iterator[Measurement]:
    return (Measurement(row.corpus, "", row.recall_at_5, row.questions) for row in tables[LocateRow] if row.used)


def passports_within_contract(tables: Tables, where: Where) -> Iterator[Measurement]:
    for row in tables[ForestRow]:
        note = f"{row.within_contract} of {row.nodes}."
        yield Measurement(row.corpus, "", row.within_contract / row.nodes, None, note=note)


def broken_links(tables: Tables, where: Where) -> Iterator[Measurement]:
    for row in tables[ForestRow]:
        unmade = sum((each.corpus, each.kind) == (row.corpus, "link with no target") for each in tables[FailureRow])
        note = f"{unmade} of them are authors' links to nothing." if unmade else ""
        yield Measurement(row.corpus, "", row.broken_links + unmade, None, note=note)


Metrics = Mapping[Metric, Callable[[Tables, Where], Iterator[Measurement]]]
METRICS: Metrics = {
    "accuracy": accuracy,
    "accuracy_lead": accuracy_lead,
    "token_ratio": token_ratio,
    "locate_recall_at_5": locate_recall_at_5,
    "passports_within_contract": passports_within_contract,
    "broken_links": broken_links,
}
