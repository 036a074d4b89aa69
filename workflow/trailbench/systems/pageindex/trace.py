"""The SDK's tool calls as steps. They are read from its prompts, which hold just what the model was shown."""

import msgspec
from msgspec import Struct

from trailbench.models.relay import Json
from trailbench.records.answers import Step
from trailbench.records.documents import Page
from trailbench.systems.pageindex.store import document_named
from trailbench.text.tokens import count_tokens


class _PageText(Struct):
    """One page in a result of `get_page_content`."""

    page: int
    text: str


class _PageContent(Struct):
    """What `get_page_content` gives when it succeeds."""

    doc_name: str
    requested_pages: str
    returned_pages: str
    content: list[_PageText]


def steps_of(messages: list[Json], seen: int) -> list[Step]:
    """Return a step for each tool result. The model saw the first `seen` messages, and only those count as reading."""
    steps = []
    steps_by_call: dict[str, Step] = {}
    for position, message in enumerate(messages):
        for number, call in enumerate(message.get("tool_calls") or []):
            # A message may make several calls, and its text is recorded with the first.
            thought = _text(message) if number == 0 else ""
            steps_by_call[call["id"]] = Step(call["function"]["name"], call["function"]["arguments"], thought)
        if message["role"] == "tool":
            step = steps_by_call[message["tool_call_id"]]
            steps.append(step)
            if position < seen:
                _record_result(step, _text(message))
            else:
                step.cut = True
    return steps


def _record_result(step: Step, result: str) -> None:
    """Put a tool's result in its step, with the pages that were read if the result is their text."""
    step.observation = result
    try:
        pages = msgspec.json.decode(result, type=_PageContent)
    except msgspec.DecodeError:
        return
    document = document_named(pages.doc_name)
    step.read = [Page(document, page_text.page) for page_text in pages.content]
    step.tokens_read = sum(count_tokens(page_text.text) for page_text in pages.content)
    step.cut = pages.returned_pages != pages.requested_pages


def _text(message: Json) -> str:
    """Return a message's text, whether its content is a string or a list of parts."""
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
