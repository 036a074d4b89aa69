"""How each criterion came out. The burden is on the claim."""

import operator
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Struct

from trailbench.analysis.criteria.history import originals
from trailbench.analysis.criteria.metrics import METRICS, Measurement, Metrics
from trailbench.analysis.outages import is_incomplete
from trailbench.analysis.rows import FailureRow, Id, Name, Tables, table
from trailbench.config.criteria import Criterion
from trailbench.config.settings import Settings

_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
GENERATED = "No independent evidence: trailbench generated this corpus."

CriterionOutcome = Literal["met", "not met", "inconclusive", "not measured"]


@table("criteria")
class CriterionRow(Struct):
    """How one criterion came out on one corpus."""

    id: Id
    claim: str
    corpus: Name
    system: Name
    outcome: Annotated[CriterionOutcome, "name"]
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
    """Add the outcome of each criterion to the tables, and of its original if it was edited or removed."""
    for criterion, version in _versions(criteria):
        if criterion.metric in metrics:
            tables.extend(_rows(tables, criterion, version, settings, metrics))
    tables.extend(_failures(tables[CriterionRow]))


def _versions(criteria: Sequence[Criterion]) -> Iterator[tuple[Criterion, str]]:
    """Yield each criterion as it is now and, where that differs, as the ledger first had it."""
    current = {criterion.id: criterion for criterion in criteria}
    first, added_late = originals(current)
    for name in current | first:
        if name not in current:
            yield first[name], "removed"
        elif name in first and first[name] != current[name]:
            yield current[name], "edited"
            yield first[name], "original of an edited one"
        elif name in added_late:
            yield current[name], "added late"
        else:
            yield current[name], "as first run"


def _rows(
    tables: Tables, criterion: Criterion, version: str, settings: Settings, metrics: Metrics
) -> Iterator[CriterionRow]:
    """Yield a criterion's outcome on each corpus that it is about, whether or not it was measured there."""
    measurements = list(metrics[criterion.metric](tables, criterion.where))
    corpora = [criterion.where.corpus] if criterion.where.corpus else settings.evaluate
    for corpus in corpora:
        is_generated = corpus in settings.corpora and settings.corpora[corpus].format == "builtin"
        of_corpus: list[Measurement | None] = [measured for measured in measurements if measured.corpus == corpus]
        for measured in of_corpus or [None]:
            outcome, why = decide(criterion, measured)
            if measured and is_incomplete(tables, corpus):
                outcome = "inconclusive"
                why = "The run is incomplete."
            shown = measured or Measurement(corpus, "", None, None)
            notes = [shown.note, why]
            if is_generated and outcome != "not measured":
                notes.append(GENERATED)
            notes.append(_VERSIONS[version])
            yield CriterionRow(
                criterion.id,
                criterion.claim,
                corpus,
                shown.system,
                outcome,
                shown.figure,
                shown.low,
                shown.high,
                shown.questions,
                criterion.comparison,
                criterion.threshold,
                criterion.least_questions,
                criterion.source,
                version,
                independent=not is_generated,
                note=" ".join(filter(None, notes)),
            )


_VERSIONS = {
    "as first run": "",
    "added late": "Added after results existed.",
    "edited": "Edited after results existed.",
    "original of an edited one": "This is the original, before it was edited.",
    "removed": "Removed after results existed; this is the original.",
}


def decide(criterion: Criterion, measured: Measurement | None) -> tuple[CriterionOutcome, str]:
    """Return a criterion's outcome and its reason. It is met only if the whole interval is past the threshold."""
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
    """Put a criterion's figure, threshold and notes in a sentence or two."""
    figure = "" if row.figure is None else f"{row.figure:.3g}, where {row.comparison} {row.threshold:g} is needed."
    return " ".join(filter(None, [figure, row.note]))


def _failures(rows: list[CriterionRow]) -> Iterator[FailureRow]:
    """Yield a failure for each criterion that was not met, or that was changed after results existed."""
    for row in rows:
        if row.outcome != "met":
            yield FailureRow(row.corpus, f"criterion {row.outcome}", row.system, row.claim, describe(row))
    for claim, version in dict.fromkeys((row.claim, row.version) for row in rows):
        if version in ("edited", "removed"):
            yield FailureRow("", "criterion changed", "", claim, _VERSIONS[version])
