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
from trailbench.systems.base.history import after_history
from trailbench.systems.base.viewing import Viewer
from trailbench.text.languages import Language

# After an overflow, the next prompt is this share of the one refused.
SHRINK = 0.7

Watch = Callable[[Step], None]


@dataclass
class Attempt:
    """The trace and the cost so far of answering one question, and the instructions to answer it by."""

    query: Query
    meter: Meter = field(default_factory=Meter)
    trace: list[Step] = field(default_factory=list)
    out_of_steps: bool = False
    instructions: str = field(default_factory=lambda: prompt("answering"))
    language: Language = "english"
    watch: Watch | None = None
    viewer: Viewer | None = None
    """Set where the model is shown pages as images."""
    _steps_watched: int = 0

    def show_steps(self) -> None:
        """Give whoever watches the steps that they have not had. Call it when all steps so far are done."""
        if self.watch:
            for step in self.trace[self._steps_watched :]:
                self.watch(step)
            self._steps_watched = len(self.trace)

    def question(self) -> str:
        """Return the question, its scope and the turns before it, in the same words for every system."""
        query = self.query
        if query.document is None:
            question = prompt("question", question=query.text)
        else:
            question = prompt("question_of_document", question=query.text, document=query.document)
        return after_history(question, query.history)


def run_attempt(query: Query, answer: Callable[[Attempt], str], settings: SystemSettings | None = None) -> Answer:
    """Call `answer` on a new attempt at the question, and return its result or its failure, with the trace and cost."""
    attempt = Attempt(query)
    if settings and settings.prompt:
        attempt.instructions = settings.prompt
    if settings and settings.citations:
        attempt.instructions += f"\n\n{prompt('citing')}"

    status: Status = "ok"
    text = ""
    error = None
    try:
        text = answer(attempt).strip()
        attempt.show_steps()
    except TrailbenchError:
        raise
    except Failure as failure:
        status = failure.kind
        error = str(failure)
    except Exception as crash:  # a bug that one question meets must not stop the run's other questions
        traceback.print_exc()
        status = "crashed"
        error = repr(crash)

    search_usage = dict(attempt.meter.usage)
    answer_usage = search_usage.pop("answer", Usage())
    pages_read = [page for step in attempt.trace for page in step.read]
    return Answer(
        id=query.id,
        status=status,
        answer=text,
        error=error,
        read=list(dict.fromkeys(pages_read)),
        tokens_read=sum(step.tokens_read for step in attempt.trace),
        trace=attempt.trace,
        out_of_steps=attempt.out_of_steps,
        usage=answer_usage,
        search_usage=search_usage,
        search_seconds=attempt.meter.seconds,
    )


def reached_model(failure: Failure) -> bool:
    """Say whether the model saw the prompt of a call that failed."""
    return failure.kind in ("cut_off", "invalid_reply")
