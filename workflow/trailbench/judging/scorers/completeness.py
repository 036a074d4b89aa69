"""How many of the key points an answer has, where the judge draws those from what all systems read.

It follows the nuggets of TREC's RAG track (Pradeep et al., 2024).
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from trailbench.judging.judge import RULES, question_fields
from trailbench.judging.pooling import pool
from trailbench.judging.rules.deciding import is_refusal
from trailbench.judging.scorer import HARNESS, Score, Scorer, ScoringContext, ask, case_messages
from trailbench.models.backends.interface import prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Answer
from trailbench.records.gold import Question
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.text.tokens import count_tokens

POOL_TOKENS = 8000
MOST_POINTS = 8
VALUES = {"yes": 1.0, "partly": 0.5, "no": 0.0}
POINTS_SCHEMA = record(key_points={"type": "array", "items": record(point=TEXT, importance=choice(["vital", "minor"]))})
DECLINES_SCHEMA = record(reason=TEXT, states_an_answer=choice(["yes", "no"]))
# Beside its text, a passage takes this many tokens in JSON.
_QUOTING_TOKENS = 12


def score(question: Question, answer: Answer, context: ScoringContext) -> Score:
    """Score the share of the vital points that an answer has. Where there are none, only declining scores."""
    judge = context.require_judge().model.name
    passages = pool(question.asked, context.all_answers, POOL_TOKENS, context.language)
    if not passages:
        return Score(None, HARNESS, "no system gave any passages to draw the key points from")
    points = _key_points(question, passages, context)
    declines = not answer.answer or is_refusal(question.question, answer.answer, context.language)
    case = {**question_fields(question), "answer_to_grade": answer.answer}

    if not points:
        if not declines:
            reply = context.ask_judge(case_messages(prompt("declines"), case), DECLINES_SCHEMA)
            declines = reply["states_an_answer"] == "no"
        ending = "and it gives none" if declines else "yet it gives one"
        return Score(float(declines), judge, f"The passages that all systems read hold no answer, {ending}.")

    if declines:
        return Score(0.0, RULES, f"It declines, though the passages hold an answer: {'; '.join(points)}")
    numbered = {f"point_{number}": point for number, point in enumerate(points, 1)}
    schema = record(**dict.fromkeys(numbered, choice(VALUES)))
    reply = context.ask_judge(case_messages(prompt("has_points"), case | {"key_points": numbered}), schema)
    words = {"yes": "Has", "partly": "Partly has", "no": "Lacks"}
    reason = "\n".join(f"{words[reply[name]]}: {point}" for name, point in numbered.items())
    return Score(fmean(VALUES[reply[name]] for name in numbered), judge, reason)


def _key_points(question: Question, passages: list[str], context: ScoringContext) -> list[str]:
    """Have the judge list the points that answer the question, and return the vital ones, or all if none is.

    A pool that is too long for its context is read in parts, each of which updates the list.
    """
    judge = context.require_judge()
    meter = Meter()
    points: list[dict[str, Any]] = []
    waiting = list(passages)
    try:
        while waiting:
            case = {**question_fields(question), "key_points_so_far": points}
            instructions = prompt("key_points", most=MOST_POINTS)
            part = _take_what_fits(waiting, judge.room - prompt_tokens(case_messages(instructions, case)))
            reply = ask(judge, case_messages(instructions, case | {"passages": part}), POINTS_SCHEMA, meter)
            points = [point for point in reply["key_points"] if point["point"].strip()][:MOST_POINTS] or points
    finally:
        # The cache makes these calls once for all the question's answers.
        context.meter.add("judge", _share(meter.usage.get("judge", Usage()), context.all_answers))
    vital = [point for point in points if point["importance"] == "vital"]
    return list(dict.fromkeys(point["point"].strip() for point in vital or points))


def _take_what_fits(waiting: list[str], room: int) -> list[str]:
    """Remove and return the first passage, and as many of the next as fit."""
    part: list[str] = []
    while waiting:
        room -= count_tokens(waiting[0]) + waiting[0].count('"') + _QUOTING_TOKENS
        if part and room < 0:
            break
        part.append(waiting.pop(0))
    return part


def _share(usage: Usage, answers: Sequence[Answer]) -> Usage:
    """Return one answer's share of the tokens and the time of calls that served them all."""
    count = len(answers)
    return Usage(
        prompt_tokens=usage.prompt_tokens // count,
        cached_tokens=usage.cached_tokens // count,
        completion_tokens=usage.completion_tokens // count,
        seconds=usage.seconds / count,
        busy_seconds=usage.busy_seconds / count,
        served=usage.served,
    )


SCORER = Scorer(
    score,
    "the share of the key points that the answer has, where the judge draws those from what all systems read",
    uses_judge=True,
    uses_all_answers=True,
    for_reviewer="How much of the answer that the passages hold does it give? If they hold none, declining is all.",
)
