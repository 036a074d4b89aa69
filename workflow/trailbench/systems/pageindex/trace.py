"""The SDK's tool calls as steps. They are read from its prompts, which hold just what the model was shown."""

import msgspec
from msgspec import Struct

from trailbench.models.relay import Json
from trailbench.records.answers import Step
from trailbench.records.documents import Page
from trailbench.systems.pageindex.store import document_named
from trailbench.text.tokens import count_tokens


class _PageText(Struct):
    page: int
    text: str


class _PageContent(Struct):
    """What `get_page_content` gives when it succeeds."""

    doc_name: str
    requested_pages: str
    returned_pages: str
    content: list[_PageText]


def steps_of(messages: list[Json], seen: int) -> list[Step]:
    """A step for each tool result. The model saw the first `seen` messages, and only those count as reading."""
    steps = []
    asked: dict[str, Step] = {}
    for position, message in enumerate(messages):
        for number, call in enumerate(message.get("tool_calls") or []):
            thought = "" if number else _text(message)
            asked[call["id"]] = Step(call["function"]["name"], call["function"]["arguments"], thought)
        if message["role"] == "tool":
            steps.append(step := asked[message["tool_call_id"]])
            if position < seen:
                _observe(step, _text(message))
            else:
                step.cut = True
    return steps


def _observe(step: Step, result: str) -> None:
    step.observation = result
    try:
        found = msgspec.json.decode(result, type=_PageContent)
    except msgspec.DecodeError:
        return
    step.read = [Page(document_named(found.doc_name), each.page) for each in found.content]
    step.tokens_read = sum(count_tokens(each.text) for each in found.content)
    step.cut = found.returned_pages != found.requested_pages


def _text(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
