"""Whether an answer agrees with the gold answer. It always runs, and its scores are the judgments."""

from trailbench.judging.judge import judge
from trailbench.judging.scorer import Score, Scorer, ScoringContext
from trailbench.records.answers import Answer
from trailbench.records.gold import Question


def score(question: Question, answer: Answer, context: ScoringContext) -> Score:
    """Score 1 for a correct answer, and 0 for any other or for none. Without a gold answer, the score is unknown."""
    judgment = judge(question, answer, context.judge, context.tolerance, context.language)
    context.meter.add("judge", judgment.usage)
    value = None if question.answer is None else float(judgment.verdict == "correct")
    return Score(value, judgment.by, judgment.reason, judgment.verdict, judgment.status)


SCORER = Scorer(score, "whether the answer agrees with the gold answer", uses_judge=True, sees_failures=True)
