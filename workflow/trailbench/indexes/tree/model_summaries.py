"""Have a model summarise a node, from no more text than fits its context."""

import math

from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, record
from trailbench.records.trees import Node
from trailbench.resources import prompt
from trailbench.text.tokens import clip, count_tokens

WORDS = 150
# A text of fewer tokens than this is not worth a call: a leaf that is so short keeps its text as its summary.
LEAST_TEXT_TOKENS = 200
OPENING_PAGES = 3
LEAST_PART_TOKENS = 20
SEPARATOR_TOKENS = 2
SCHEMA = record(summary=TEXT)


def summarise(node: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> str:
    """Summarise a leaf from its text, or a parent from its first pages and its children's summaries.

    So a parent's children must be summarised first. `texts` is the node's own text, by page. If the model's context
    overflows, the call is made again with half the text.
    """
    parts = list(texts.values())
    if node.children:
        child_summaries = [f"{child.title}: {child.summary}" for child in node.children]
        parts = parts[:OPENING_PAGES] + child_summaries
    elif sum(count_tokens(part) for part in parts) < LEAST_TEXT_TOKENS:
        return _within_limit(" ".join(parts))
    room = chat.room - prompt_tokens(_messages(node, ""))
    while True:
        material = _fit_parts(parts, room)
        try:
            summary = _within_limit(chat.ask(_messages(node, material), SCHEMA, meter)["summary"])
        except Failure as failure:
            room = count_tokens(material) // 2
            if failure.kind != "context_overflow" or room < LEAST_TEXT_TOKENS:
                raise
        else:
            if not summary:
                raise Failure("cut_off", "the model's summary is empty")
            return summary


def _fit_parts(parts: list[str], room: int) -> str:
    """Join the start of every part within `room` tokens. The room that short parts leave goes to the long ones.

    If there are too many parts for that, an evenly spaced selection is used.
    """
    least_room = len(parts) * LEAST_PART_TOKENS
    if least_room > room:
        step = math.ceil(least_room / room)
        parts = parts[::step]
    shortest_first = sorted(range(len(parts)), key=lambda index: count_tokens(parts[index]))
    clipped = list(parts)
    for done, index in enumerate(shortest_first):
        fair_share = room // (len(parts) - done)
        clipped[index] = clip(parts[index], fair_share - SEPARATOR_TOKENS)
        room -= count_tokens(clipped[index]) + SEPARATOR_TOKENS
    return "\n\n".join(clipped)


def _messages(node: Node, material: str) -> list[Message]:
    return [
        {"role": "system", "content": prompt("tree_summary", words=WORDS)},
        {"role": "user", "content": f"Section: {node.title}\n\n{material}"},
    ]


def _within_limit(text: str) -> str:
    """Cut the text to the most words that a summary may have."""
    return " ".join(text.split()[:WORDS])
