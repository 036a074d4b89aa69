"""The scorer of a team's own rubric, which the judge applies."""

from trailbench.judging.judge import question_fields
from trailbench.judging.scorer import Score, Scorer, ScoringContext, case_messages
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Answer
from trailbench.records.gold import Question
from trailbench.resources import prompt

VALUES = {"yes": 1.0, "partly": 0.5, "no": 0.0}
SCHEMA = record(reason=TEXT, meets_rubric=choice(VALUES))


def scorer_of(rubric: str) -> Scorer:
    """Return a scorer that gives 1 where the judge says yes to the rubric, a half for partly, and 0 for no."""

    def score(question: Question, answer: Answer, context: ScoringContext) -> Score:
        case = {**question_fields(question), "answer_to_grade": answer.answer}
        if answer.citations:  # they were taken out of its text
            case["pages_cited"] = [f"{page.document}, page {page.page}" for page in answer.citations]
        reply = context.ask_judge(case_messages(prompt("rubric", rubric=rubric), case), SCHEMA)
        return Score(VALUES[reply["meets_rubric"]], context.require_judge().model.name, reply["reason"])

    return Scorer(score, f"how far the judge says yes to “{rubric}”", uses_judge=True)
