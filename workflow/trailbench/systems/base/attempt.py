"""One system's work on one question, kept as it goes so that a failure loses none of it."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from trailbench.config.systems import SystemSettings
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Answer, Query, Status, Step
from trailbench.records.usage import Usage
from trailbench.resources import prompt

# After an overflow, the next prompt is this share of the one refused.
SHRINK = 0.7


@dataclass
class Attempt:
    query: Query
    meter: Meter = field(default_factory=Meter)
    trace: list[Step] = field(default_factory=list)
    out_of_steps: bool = False
    instructions: str = field(default_factory=lambda: prompt("answering"))

    def question(self) -> str:
        """The question and its scope, in the same words for every system."""
        if self.query.document is None:
            return prompt("question", question=self.query.text)
        return prompt("question_of_document", question=self.query.text, document=self.query.document)


def run_attempt(query: Query, answer: Callable[[Attempt], str], settings: SystemSettings | None = None) -> Answer:
    attempt = Attempt(query)
    if settings:
        citing = f"\n\n{prompt('citing')}" * settings.citations
        attempt.instructions = (settings.prompt or attempt.instructions) + citing
    status: Status = "ok"
    text, error = "", None
    try:
        text = answer(attempt).strip()
    except TrailbenchError:
        raise
    except Failure as failure:
        status, error = failure.kind, str(failure)
    except Exception as crash:  # a bug that one question meets must not cost the night's other questions
        traceback.print_exc()
        status, error = "crashed", repr(crash)
    usage = dict(attempt.meter.usage)
    return Answer(
        id=query.id,
        status=status,
        answer=text,
        error=error,
        read=list(dict.fromkeys(page for step in attempt.trace for page in step.read)),
        tokens_read=sum(step.tokens_read for step in attempt.trace),
        trace=attempt.trace,
        out_of_steps=attempt.out_of_steps,
        usage=usage.pop("answer", Usage()),
        search_usage=usage,
        search_seconds=attempt.meter.seconds,
    )


def reached_model(failure: Failure) -> bool:
    """Whether the model saw the prompt of a call that failed."""
    return failure.kind in ("cut_off", "invalid_reply")
