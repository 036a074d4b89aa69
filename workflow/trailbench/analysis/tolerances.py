"""OfficeQA's own way of scoring: by rule alone, at four tolerances."""

from collections.abc import Iterator

from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.judging.rules.deciding import decide

TOLERANCES = (0.0, 0.001, 0.01, 0.05)


@table("tolerances")
class ToleranceRow(SystemRow):
    tolerance: float
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None


def by_tolerance(run: CorpusRun) -> Iterator[ToleranceRow]:
    for system in run.outcomes if run.corpus.format == "officeqa" else ():
        graded = run.graded(system)
        for tolerance in TOLERANCES:
            marks = [(each.question, _is_right(each, tolerance, run)) for each in graded]
            yield ToleranceRow(
                run.name, system, len(graded), tolerance, sum(right for _, right in marks), *run.share(marks)
            )


def _is_right(outcome: Outcome, tolerance: float, run: CorpusRun) -> bool:
    """A gold answer in words, on which the rules abstain, has the judge's verdict at every tolerance."""
    question = outcome.question
    ruling = decide(
        question.question, question.answer or "", outcome.answer.answer, tolerance, run.corpus.language, strict=True
    )
    return ruling.verdict == "correct" if ruling else outcome.correct
