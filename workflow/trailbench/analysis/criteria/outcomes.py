"""How each criterion came out. The burden is on the claim."""

import operator
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Struct

from trailbench.analysis.criteria.history import originals
from trailbench.analysis.criteria.metrics import METRICS, Measurement, Metrics
from trailbench.analysis.outages import is_incomplete
from trailbench.analysis.rows import (
    FailureRow,
    Id,
    Name,
    Tables,
    table,
)
from trailbench.config.criteria import Criterion
from trailbench.config.settings import Settings

_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
GENERATED = "No independent evidence: trailbench generated this corpus."

Outcome = Literal["met", "not met", "inconclusive", "not measured"]


@table("criteria")
class CriterionRow(Struct):
    id: Id
    claim: str
    corpus: Name
    system: Name
    outcome: Annotated[Outcome, "name"]
    figure: float | None
    low: float | None
    high: float | None
    questions: int | None
    comparison: Name
    threshold: float
    least_questions: int
    source: str
    version: Name
    independent: bool
    note: str


def add_criteria(tables: Tables, criteria: Sequence[Criterion], settings: Settings, metrics: Metrics = METRICS) -> None:
    current = {criterion.id: criterion for criterion in criteria}
    first, late = originals(current)
    for name in current | first:
        now, original = current.get(name), first.get(name)
        versions = []
        if now:
            change = "edited" if original not in (None, now) else "added late" if name in late else "as first run"
            versions.append((now, change))
        if original and original != now:
            versions.append((original, "original of an edited one" if now else "removed"))
        for criterion, version in versions:
            if criterion.metric in metrics:
                tables.extend(_rows(tables, criterion, version, settings, metrics))
    tables.extend(_failures(tables[CriterionRow]))


def _rows(
    tables: Tables, criterion: Criterion, version: str, settings: Settings, metrics: Metrics
) -> Iterator[CriterionRow]:
    found = list(metrics[criterion.metric](tables, criterion.where))
    for corpus in [criterion.where.corpus] if criterion.where.corpus else settings.evaluate:
        here: list[Measurement | None] = [each for each in found if each.corpus == corpus]
        for each in here or [None]:
            outcome, why = decide(criterion, each)
            if each and is_incomplete(tables, corpus):
                outcome, why = "inconclusive", "The run is incomplete."
            each = each or Measurement(corpus, "", None, None)
            generated = corpus in settings.corpora and settings.corpora[corpus].format == "builtin"
            marks = [each.note, why, GENERATED * (generated and outcome != "not measured"), _VERSIONS[version]]
            yield CriterionRow(
                criterion.id,
                criterion.claim,
                corpus,
                each.system,
                outcome,
                each.figure,
                each.low,
                each.high,
                each.questions,
                criterion.comparison,
                criterion.threshold,
                criterion.least_questions,
                criterion.source,
                version,
                independent=not generated,
                note=" ".join(filter(None, marks)),
            )


_VERSIONS = {
    "as first run": "",
    "added late": "Added after results existed.",
    "edited": "Edited after results existed.",
    "original of an edited one": "This is the original, before it was edited.",
    "removed": "Removed after results existed; this is the original.",
}


def decide(criterion: Criterion, measured: Measurement | None) -> tuple[Outcome, str]:
    if measured is None:
        return "not measured", "This run has no such figure."
    if measured.questions is not None and measured.questions < criterion.least_questions:
        return "inconclusive", "Too few questions."
    if measured.figure is None:
        return "inconclusive", measured.doubt
    holds = _COMPARISONS[criterion.comparison]
    if not holds(measured.figure, criterion.threshold):
        return "not met", ""
    if measured.doubt:
        return "inconclusive", measured.doubt
    if not all(holds(end, criterion.threshold) for end in (measured.low, measured.high) if end is not None):
        return "inconclusive", "Its interval crosses the threshold."
    return "met", ""


def describe(row: CriterionRow) -> str:
    figure = "" if row.figure is None else f"{row.figure:.3g}, where {row.comparison} {row.threshold:g} is needed."
    return " ".join(filter(None, [figure, row.note]))


def _failures(rows: list[CriterionRow]) -> Iterator[FailureRow]:
    for row in rows:
        if row.outcome != "met":
            yield FailureRow(row.corpus, f"criterion {row.outcome}", row.system, row.claim, describe(row))
    for claim, version in dict.fromkeys((row.claim, row.version) for row in rows):
        if version in ("edited", "removed"):
            yield FailureRow("", "criterion changed", "", claim, _VERSIONS[version])
