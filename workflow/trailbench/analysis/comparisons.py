"""Paired comparisons of systems on the same questions."""

from collections.abc import Callable, Iterator
from itertools import combinations
from statistics import fmean

from msgspec import Struct

from trailbench.analysis.quality import gold_read
from trailbench.analysis.rows import (
    FailureRow,
    Name,
    table,
)
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.records.gold import Question
from trailbench.stats import ALPHA, clustered_bootstrap, holm, mcnemar, smallest_significant_lead


@table("paired")
class PairRow(Struct):
    corpus: Name
    family: Name
    system_a: Name
    system_b: Name
    questions: int
    only_a: int
    only_b: int
    difference: float
    p: float
    p_holm: float
    detectable: float | None
    conclusive: bool


@table("differences")
class DifferenceRow(Struct):
    corpus: Name
    system_a: Name
    system_b: Name
    measure: Name
    questions: int
    difference: float
    low: float | None
    high: float | None


def paired_tests(run: CorpusRun) -> Iterator[PairRow | FailureRow]:
    """Pairs with a control form their own family, so that listing a control costs the real comparison no power."""
    pairs = [pair for pair in combinations(run.outcomes, 2) if _leads(run, *pair)]
    for row in (
        *_family(run, "systems", [pair for pair in pairs if run.controls.isdisjoint(pair)]),
        *_family(run, "controls", [pair for pair in pairs if not run.controls.isdisjoint(pair)]),
    ):
        yield row
        if not row.conclusive:
            detail = f"{row.questions} questions are too few to tell these systems apart."
            yield FailureRow(run.name, "comparison too small", "", f"{row.system_a} vs {row.system_b}", detail)


def _family(run: CorpusRun, family: str, pairs: list[tuple[str, str]]) -> list[PairRow]:
    counts = [(leads.count(1), leads.count(-1)) for leads in (_leads(run, *pair) for pair in pairs)]
    p_values = [mcnemar(*count) for count in counts]
    rows = []
    for (a, b), (only_a, only_b), p, adjusted in zip(pairs, counts, p_values, holm(p_values), strict=True):
        questions = len(_leads(run, a, b))
        lead = smallest_significant_lead(only_a + only_b, len(pairs))
        detectable = lead / questions if lead <= questions else None
        difference = (only_a - only_b) / questions
        rows.append(
            PairRow(
                run.name, family, a, b, questions, only_a, only_b, difference, p, adjusted, detectable, adjusted < ALPHA
            )
        )
    return rows


def _leads(run: CorpusRun, first: str, second: str) -> list[int]:
    return [a.correct - b.correct for a, b in run.paired(first, second) if a.question.answer is not None]


def differences(run: CorpusRun) -> list[DifferenceRow]:
    measures: dict[str, Callable[[Outcome], float | None]] = {
        "accuracy": lambda each: None if each.question.answer is None else each.correct,
        "any gold page read": lambda each: gold_read(each.question, each.answer.read)[0],
        "tokens": lambda each: each.tokens,
        "usd per 1,000": lambda each: None if (usd := run.usd(each.usage)) is None else usd * 1000,
    }
    rows = []
    for a, b in combinations([system for system in run.outcomes if system not in run.controls], 2):
        for name, measure in measures.items():
            gaps, clusters = [], []
            for first, second in run.paired(a, b):
                if (of_a := measure(first)) is not None and (of_b := measure(second)) is not None:
                    gaps.append(of_a - of_b)
                    clusters.append(_cluster(first.question))
            if gaps:
                low, high = clustered_bootstrap(gaps, clusters) or (None, None)
                rows.append(DifferenceRow(run.name, a, b, name, len(gaps), fmean(gaps), low, high))
    return rows


def _cluster(question: Question) -> tuple[str, str]:
    """Questions on one document succeed and fail together. One that is tied to no document stands alone."""
    document = question.document or (question.evidence[0].document if question.evidence else None)
    return ("document", document) if document else ("question", question.id)
