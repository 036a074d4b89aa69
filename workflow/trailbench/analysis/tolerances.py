"""OfficeQA's own way of scoring: by rule alone, at four tolerances."""

from collections.abc import Iterator

from trailbench.analysis.outcome import Outcome
from trailbench.analysis.rows import Count, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.judging.rules.deciding import decide

TOLERANCES = (0.0, 0.001, 0.01, 0.05)


@table("tolerances")
class ToleranceRow(SystemRow):
    """A system's accuracy at one tolerance."""

    tolerance: float
    correct: Count
    accuracy: float | None
    low: float | None
    high: float | None


def by_tolerance(run: CorpusRun) -> Iterator[ToleranceRow]:
    """Yield each system's accuracy at each tolerance, if the corpus is OfficeQA."""
    if run.corpus.format != "officeqa":
        return
    for system in run.outcomes:
        graded = run.graded(system)
        questions = len({outcome.question.id for outcome in graded})
        for tolerance in TOLERANCES:
            results = [(outcome.question, _is_right(outcome, tolerance, run)) for outcome in graded]
            correct = run.count(sum(is_right for _, is_right in results))
            yield ToleranceRow(run.name, system, questions, tolerance, correct, *run.share_of(results))


def _is_right(outcome: Outcome, tolerance: float, run: CorpusRun) -> bool:
    """Grade an answer by the rules. Where they abstain, the judge's verdict holds at every tolerance."""
    question = outcome.question
    ruling = decide(
        question.question, question.answer or "", outcome.answer.answer, tolerance, run.corpus.language, strict=True
    )
    return ruling.verdict == "correct" if ruling else outcome.correct
