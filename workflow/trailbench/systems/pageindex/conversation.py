"""The PageIndex SDK itself, with its own index, prompts, tools and loop, on our model."""

from collections.abc import Callable
from dataclasses import dataclass

from trailbench.errors import Failure
from trailbench.models.chat import Chat
from trailbench.models.relay import Json, Relay, forward
from trailbench.records.answers import Step
from trailbench.records.indexes import IndexBuild
from trailbench.resources import prompt
from trailbench.systems.base.attempt import Attempt, reached_model
from trailbench.systems.base.system import Components, External
from trailbench.systems.pageindex.index import INDEX
from trailbench.systems.pageindex.process import PageIndexProcess
from trailbench.systems.pageindex.store import corpus_store, pageindex_id
from trailbench.systems.pageindex.trace import steps_of


@dataclass
class Conversation:
    """Passes one question's calls to the model, keeping the trace and the step budget."""

    attempt: Attempt
    chat: Chat
    steps: int
    seen: int = 0

    def reply(self, request: Json) -> Json:
        messages = request["messages"]
        if sum(message["role"] == "tool" for message in messages) >= self.steps:
            # At its own limit the SDK gives up. Our agents are made to answer from what they have, and so is it.
            self.attempt.out_of_steps = True
            request = request | {"tool_choice": "none"}
        try:
            choice = forward(self.chat, request, self.attempt.meter)
            self.seen = len(messages)
            return choice
        except Failure as failure:
            if reached_model(failure):
                self.seen = len(messages)
            raise
        finally:
            self.attempt.trace = steps_of(messages, self.seen)


def answerer(components: Components, chat: Chat) -> Callable[[Attempt], str]:
    files, steps = components.library.files, components.settings.agent.steps
    index, process = components.indexes[INDEX], PageIndexProcess(components.models.runtime.cache)

    def answer(attempt: Attempt) -> str:
        document = attempt.query.document
        _require_indexed(index, document)
        relay = Relay(Conversation(attempt, chat, steps).reply, chat.slots)
        result = process.run(
            "ask",
            corpus_store(files),
            relay,
            question=prompt("question", question=attempt.query.text),  # the SDK states the scope in its own words
            instructions=attempt.instructions,
            doc_id=None if document is None else pageindex_id(document),
            max_turns=steps + 1,
        )
        attempt.meter.seconds += result.seconds
        if overflow := next(iter(relay.overflows.values()), None):
            raise Failure("does_not_fit", f"the PageIndex SDK's prompt overflows the context: {overflow}")
        if result.error is not None:
            raise Failure("crashed", f"the PageIndex SDK gave up: {result.error}")
        if result.cut_off:
            raise Failure("cut_off", f"the reply was cut off at max_tokens ({chat.model.max_tokens})")
        attempt.trace.append(Step("answer", result.answer))
        return result.answer

    return answer


def _require_indexed(index: IndexBuild, document: str | None) -> None:
    for name, (kind, cause) in index.failed.items():
        if name == document or (document is None and not index.items):
            raise Failure(kind, f"{name}: {cause}")


SYSTEM = External(answerer, needs=lambda settings: {"pageindex"})
