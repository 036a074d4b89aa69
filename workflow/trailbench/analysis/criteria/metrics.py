"""The figures that a criterion can be about. Each comes from the report's tables alone, so anyone can check it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from trailbench.config.criteria import Metric, Where
from trailbench.records.tables import Tables, VerdictRow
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
    rows = (row for row in tables.verdicts if (row.corpus, row.system) == (corpus, system) and row.graded)
    return {row.id: row for row in rows if (row.hops or 0) >= (where.least_hops or 0)}


def _pairs(tables: Tables, where: Where) -> Iterator[tuple[str, list[tuple[VerdictRow, VerdictRow]]]]:
    for corpus in (row.corpus for row in tables.corpora):
        first, second = (_graded(tables, corpus, system, where) for system in (where.system, where.against))
        if pairs := [(row, second[name]) for name, row in first.items() if name in second]:
            yield corpus, pairs


def accuracy(tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus in (row.corpus for row in tables.corpora):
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


def hop_fall(tables: Tables, where: Where) -> Iterator[Measurement]:
    """The lesser of the falls from the cold pass and from the control."""
    for row in tables.trail_effects:
        if (row.arm, row.split) == (where.arm, where.split) and where.system in (None, row.system):
            ends = [(row.fall_low, row.control_low), (row.fall_high, row.control_high)]
            low, high = (None if a is None or b is None else min(a, b) for a, b in ends)
            note, doubt = f"Headroom {row.headroom:.0%}.", "It has no interval." if low is None else ""
            yield Measurement(
                row.corpus, row.system, min(row.fall, row.control_fall), row.questions, low, high, doubt, note
            )


def cross_talk(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Questions that went from right to wrong, and did not in the control, of those that were right at first."""
    asked = {(row.corpus, row.system): row.right_at_first for row in tables.trail_effects}
    for (corpus, system), questions in asked.items():
        if where.system in (None, system):
            rows = (
                row for row in tables.regressions if (row.corpus, row.system, row.arm) == (corpus, system, where.arm)
            )
            turned = {row.id for row in rows if not row.control_too and where.split in (None, row.split)}
            yield Measurement(corpus, system, len(turned), questions)


def locate_recall_at_5(tables: Tables, where: Where) -> Iterator[Measurement]:
    return (Measurement(row.corpus, "", row.recall_at_5, row.questions) for row in tables.locate if row.used)


def passports_within_contract(tables: Tables, where: Where) -> Iterator[Measurement]:
    for row in tables.forests:
        note = f"{row.within_contract} of {row.nodes}."
        yield Measurement(row.corpus, "", row.within_contract / row.nodes, None, note=note)


def broken_links(tables: Tables, where: Where) -> Iterator[Measurement]:
    for row in tables.forests:
        unmade = sum((each.corpus, each.kind) == (row.corpus, "link with no target") for each in tables.failures)
        note = f"{unmade} of them are authors' links to nothing." if unmade else ""
        yield Measurement(row.corpus, "", row.broken_links + unmade, None, note=note)


METRICS: dict[Metric, Callable[[Tables, Where], Iterator[Measurement]]] = {
    "accuracy": accuracy,
    "accuracy_lead": accuracy_lead,
    "token_ratio": token_ratio,
    "hop_fall": hop_fall,
    "cross_talk": cross_talk,
    "locate_recall_at_5": locate_recall_at_5,
    "passports_within_contract": passports_within_contract,
    "broken_links": broken_links,
}
