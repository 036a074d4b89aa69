"""What a scorer is: a function from a question and an answer to a value, who decided it, and why."""

import json
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import Schema
from trailbench.models.verifier import Verifier
from trailbench.records.answers import Answer, Status
from trailbench.records.gold import Question, Verdict
from trailbench.records.scores import AnswerScore
from trailbench.records.usage import Usage
from trailbench.text.languages import Language

HARNESS = "harness"
"""Who decided, where there was nothing for a scorer to read."""


@dataclass(frozen=True)
class Score:
    """A scorer's opinion of one answer."""

    value: float | None
    """From 0 for the worst to 1 for the best, or None where it cannot be known."""
    by: str
    """Who decided: a model's name, or a word such as `rules`."""
    reason: str
    verdict: Verdict | None = None
    """Only correctness gives one."""
    status: Status = "ok"
    """How the scorer's own work ended. A scorer may raise `Failure` instead of setting it."""
    unsupported: Sequence[tuple[int, int]] = ()
    """The start and end of each part of the answer that the report should mark."""


@dataclass(frozen=True)
class ScoringContext:
    """What a scorer may use beside the question and the answer. It does not say whose answer that is."""

    language: Language
    tolerance: float
    judge: Chat | None
    """None unless the scorer has `uses_judge` and the study has a judge."""
    verifier: Verifier | Chat | None = None
    """None unless the scorer has `uses_verifier`."""
    all_answers: Sequence[Answer] = ()
    """Every system's answers to the question, if the scorer has `uses_all_answers`."""
    meter: Meter = field(default_factory=Meter)

    def require_judge(self) -> Chat:
        """Return the judge, or raise an error that says why there is none."""
        if self.judge is None:
            raise TrailbenchError("A scorer that asks the judge needs `uses_judge=True`, and `judging: model`.")
        return self.judge

    def ask_judge(self, messages: list[Message], schema: Schema) -> dict[str, Any]:
        """Return the judge's reply as an object of this JSON schema. The call is cached, and counts in the budget."""
        return ask(self.require_judge(), messages, schema, self.meter)


def ask(chat: Chat, messages: list[Message], schema: Schema, meter: Meter) -> dict[str, Any]:
    """Return a model's reply, or raise a `Failure` without a call if the messages cannot fit its context."""
    if prompt_tokens(messages) > chat.room:
        raise Failure("context_overflow", f"what is to be scored does not fit the {chat.role}'s context")
    return chat.ask(messages, schema, meter)


def case_messages(instructions: str, case: Mapping[str, object]) -> list[Message]:
    """Return instructions and a case. As a JSON string, an answer cannot close its quotation and give orders."""
    return [
        {"role": "system", "content": instructions},
        {"role": "user", "content": json.dumps(case, ensure_ascii=False, indent=1)},
    ]


@dataclass(frozen=True)
class Scorer:
    """One way of scoring answers. A scorer's file sets `SCORER` to one of these."""

    score: Callable[[Question, Answer, ScoringContext], Score]
    """Scores one answer. It may be called from several threads at once."""
    description: str
    """What the value means, as the report says it: "the share of the answer that is in capitals"."""
    uses_judge: bool = False
    uses_verifier: bool = False
    uses_all_answers: bool = False
    without_answer: float | None = 0.0
    """The value where the system gave no answer, and `score` is not called."""
    sees_failures: bool = False
    """Whether `score` is called even where the system gave no answer."""
    for_reviewer: str = ""
    """What a person is asked who scores in its place, if not the description."""


def apply_scorer(name: str, scorer: Scorer, question: Question, answer: Answer, context: ScoringContext) -> AnswerScore:
    """Score one answer. If the scorer fails, the score is unknown and says why."""
    score = _score(scorer, question, answer, context)
    if not isinstance(score, Score):
        raise TrailbenchError(f"The scorer `{name}` must return a Score, and returned {type(score).__name__}.")
    if score.value is not None and not 0 <= score.value <= 1:
        raise TrailbenchError(f"The scorer `{name}` gave {score.value} for {question.id}. A value is from 0 to 1.")

    value = None if score.value is None else float(score.value)
    role = "verifier" if scorer.uses_verifier else "judge"
    return AnswerScore(
        answer.id,
        name,
        value,
        score.by,
        score.reason,
        score.status,
        usage=context.meter.usage.get(role, Usage()),
        repeat=answer.repeat,
        verdict=score.verdict,
        role=role,
        unsupported=list(score.unsupported),
    )


def _score(scorer: Scorer, question: Question, answer: Answer, context: ScoringContext) -> Score:
    if answer.status != "ok" and not scorer.sees_failures:
        return Score(scorer.without_answer, HARNESS, f"the system gave no answer: {answer.status}")
    try:
        return scorer.score(question, answer, context)
    except TrailbenchError:
        raise
    except Failure as failure:
        return Score(None, HARNESS, f"the scorer failed: {failure}", status=failure.kind)
    except Exception as crash:  # a bug that one answer meets must not cost the other scores
        traceback.print_exc()
        return Score(None, HARNESS, f"the scorer failed: {crash!r}", status="crashed")
