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
from trailbench.systems.base.history import after_history
from trailbench.systems.base.system import Components, External
from trailbench.systems.pageindex.index import INDEX
from trailbench.systems.pageindex.process import PageIndexProcess
from trailbench.systems.pageindex.store import corpus_store, pageindex_id
from trailbench.systems.pageindex.trace import steps_of


@dataclass
class Conversation:
    """One question's calls from the SDK to the model. It keeps the trace, and enforces the limit on steps."""

    attempt: Attempt
    chat: Chat
    steps: int
    seen: int = 0
    """How many of the messages the model has been shown."""

    def reply(self, request: Json) -> Json:
        """Pass one of the SDK's requests to the model, and update the trace from its messages."""
        messages = request["messages"]
        tool_results = [message for message in messages if message["role"] == "tool"]
        if len(tool_results) >= self.steps:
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
    """Return a function that puts a question to the SDK, and relays the SDK's calls to our model."""
    files = components.library.files
    steps = components.settings.agent.steps
    index = components.indexes[INDEX]
    process = PageIndexProcess(components.models.runtime.cache)

    def answer(attempt: Attempt) -> str:
        document = attempt.query.document
        _require_indexed(index, document)
        relay = Relay(Conversation(attempt, chat, steps).reply, chat.slots)
        result = process.run(
            "ask",
            corpus_store(files),
            relay,
            # The SDK states the scope in its own words.
            question=after_history(prompt("question", question=attempt.query.text), attempt.query.history),
            instructions=attempt.instructions,
            doc_id=None if document is None else pageindex_id(document),
            max_turns=steps + 1,
        )
        attempt.meter.seconds += result.seconds
        first_overflow = next(iter(relay.overflows.values()), None)
        if first_overflow:
            raise Failure("does_not_fit", f"the PageIndex SDK's prompt overflows the context: {first_overflow}")
        if result.error is not None:
            raise Failure("crashed", f"the PageIndex SDK gave up: {result.error}")
        if result.cut_off:
            raise Failure("cut_off", f"the reply was cut off at max_tokens ({chat.model.max_tokens})")
        attempt.trace.append(Step("answer", result.answer))
        return result.answer

    return answer


def _require_indexed(index: IndexBuild, document: str | None) -> None:
    """Fail if the SDK could not index the question's document, or any document for a question on the whole corpus."""
    nothing_to_search = document is None and not index.items
    for name, (kind, cause) in index.failed.items():
        if name == document or nothing_to_search:
            raise Failure(kind, f"{name}: {cause}")


SYSTEM = External(answerer, needs=lambda settings: {"pageindex"})
