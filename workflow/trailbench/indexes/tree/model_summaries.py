"""A node's summary, by a model, from no more than fits its context."""

from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, record
from trailbench.records.trees import Node
from trailbench.resources import prompt
from trailbench.text.tokens import clip, count_tokens

WORDS = 150
KEEPS_ITS_TEXT = 200
OPENING_PAGES = 3
LEAST_PART = 20
SCHEMA = record(summary=TEXT)


def summarise(node: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> str:
    """A parent's children must have their summaries. `texts` is the node's own text, by page."""
    parts = list(texts.values())
    if node.children:
        parts = [*parts[:OPENING_PAGES], *(f"{child.title}: {child.summary}" for child in node.children)]
    elif sum(map(count_tokens, parts)) < KEEPS_ITS_TEXT:
        return _within_limit(" ".join(parts))
    room = chat.room - prompt_tokens(_messages(node, ""))
    while True:
        material = share_out(parts, room)
        try:
            summary = _within_limit(chat.ask(_messages(node, material), SCHEMA, meter)["summary"])
        except Failure as failure:
            room = count_tokens(material) // 2
            if failure.kind != "context_overflow" or room < KEEPS_ITS_TEXT:
                raise
        else:
            if not summary:
                raise Failure("cut_off", "the model's summary is empty")
            return summary


def share_out(parts: list[str], room: int) -> str:
    """The start of every part, with what short ones leave going to the long. Of too many parts, an even selection."""
    parts = parts[:: -(-len(parts) * LEAST_PART // room)] if len(parts) * LEAST_PART > room else parts
    shares = {}
    for rank, index in enumerate(sorted(range(len(parts)), key=lambda index: count_tokens(parts[index]))):
        shares[index] = clip(parts[index], room // (len(parts) - rank) - 2)
        room -= count_tokens(shares[index]) + 2
    return "\n\n".join(shares[index] for index in range(len(parts)))


def _messages(node: Node, material: str) -> list[Message]:
    return [
        {"role": "system", "content": prompt("tree_summary", words=WORDS)},
        {"role": "user", "content": f"Section: {node.title}\n\n{material}"},
    ]


def _within_limit(text: str) -> str:
    return " ".join(text.split()[:WORDS])
