"""Answering from given passages, in one call."""

from collections.abc import Callable, Sequence

from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens, user_message
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, record
from trailbench.records.answers import Step
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.base.attempt import SHRINK, Attempt, reached_model
from trailbench.systems.base.conversation_search import standalone_question
from trailbench.systems.base.showing import LEAST_TOKENS, Shown, show, without_headings
from trailbench.systems.base.system import Observation
from trailbench.text.tokens import count_tokens

SCHEMA = record(working=TEXT, answer=TEXT)
ANSWER_ALONE = record(answer=TEXT)


def answer_from(passages: Sequence[Passage], attempt: Attempt, chat: Chat, *, whole: bool = False) -> str:
    """Answer the question from the passages in one call. With `whole`, fail unless all the passages fit."""
    if chat.model.is_reader:
        messages = _plain_messages
        schema = ANSWER_ALONE
    else:
        messages = _messages
        schema = SCHEMA

    def ask(shown: Shown) -> str:
        if whole and attempt.trace[-1].cut:
            raise Failure("does_not_fit", "the pages in scope do not fit the context")
        reply = chat.ask(messages(shown, attempt), schema, attempt.meter)
        attempt.trace.append(Step("answer", reply["answer"], reply.get("working", "")))
        return str(reply["answer"])

    room = chat.room - prompt_tokens(messages(Shown("", [], cut=False), attempt))
    return with_passages(passages, room, attempt, ask)


def with_passages(passages: Sequence[Passage], room: int, attempt: Attempt, ask: Callable[[Shown], str]) -> str:
    """Call `ask` with as much of the passages' text as fits, and again with less if the context overflows.

    The last passages are left out first, and the trace says so.
    """
    earlier_steps = len(attempt.trace)
    while True:
        if room < LEAST_TOKENS:
            raise Failure("context_overflow", "the question leaves no room in the context for a passage")
        texts, images = attempt.viewer.select(passages, room) if attempt.viewer else (passages, {})
        shown = show(Observation(passages=texts, images=images), room)
        attempt.trace[earlier_steps:] = [_reading_step(shown)]
        attempt.show_steps()
        try:
            return ask(shown)
        except Failure as failure:
            failed_at_first_call = len(attempt.trace) == earlier_steps + 1
            if failed_at_first_call and not reached_model(failure):
                attempt.trace.pop()  # passages that the model never saw were not read
            if failure.kind != "context_overflow":
                raise
            room = int((count_tokens(shown.text) + shown.image_tokens) * SHRINK)
            if room < LEAST_TOKENS:
                raise


def _messages(shown: Shown, attempt: Attempt) -> list[Message]:
    """Give a chat model its instructions, the passages and the question."""
    passages = shown.text if shown.text or shown.images else prompt("no_passages")
    return [
        {"role": "system", "content": prompt("reader", answering=attempt.instructions)},
        user_message(f"{passages}\n\n{attempt.question()}".lstrip(), list(shown.images.values())),
    ]


def _plain_messages(shown: Shown, attempt: Attempt) -> list[Message]:
    """Give a reader the passages and the question alone. It follows no instructions, and takes headings for answers."""
    question = standalone_question(attempt.query, attempt.language)
    return [{"role": "system", "content": without_headings(shown.text)}, {"role": "user", "content": question}]


def _reading_step(shown: Shown) -> Step:
    """Return the step that records which passages the model was shown."""
    return Step(
        tool="passages",
        argument="",
        observation=shown.text,
        read=shown.pages,
        images=list(shown.images),
        tokens_read=shown.tokens_read,
        cut=shown.cut,
    )
