"""Subsections that a model proposes for a long leaf. Each must be printed on the page that it names."""

from collections.abc import Iterator

from trailbench.indexes.tree.optimiser import cost, cover
from trailbench.indexes.tree.sections import find_title
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.indexes.tree.wording import squash
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, record
from trailbench.records.trees import Node
from trailbench.resources import prompt
from trailbench.text.tokens import clip, count_tokens

PAGE_CHARACTERS = 6000
LEAST_TITLE = 4
# A title this near the top of its page leaves none of the page to the section before.
PAGE_HEAD = 80
SCHEMA = record(sections={"type": "array", "items": record(title=TEXT, page={"type": "integer"})})


def expand(leaf: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> list[Node]:
    """Children for the leaf, or none if they would not lower its cost. `texts` is its own text, by page."""
    found: dict[tuple[int, int], str] = {}
    for window in _windows(texts, chat.room - prompt_tokens(_messages(leaf, ""))):
        for proposal in chat.ask(_messages(leaf, window), SCHEMA, meter)["sections"]:
            title, page = " ".join(proposal["title"].split()), int(proposal["page"])
            at = find_title(title, texts.get(page, "")) if len(squash(title)) >= LEAST_TITLE else None
            if at is not None and squash(title) in squash(texts[page]) and squash(title) != squash(leaf.title):
                found.setdefault((page, at), title)
    places = sorted(found)
    ends = [page - (at <= PAGE_HEAD) for page, at in places[1:]] + [leaf.end]
    children = [
        Node(found[page, at], page, max(page, end), extract_summary(texts[page][at:].splitlines()), source="model")
        for (page, at), end in zip(places, ends, strict=False)
    ]
    if not children:
        return []
    children = cover(children, leaf.start, leaf.end, f"{leaf.title} (opening)", lambda first, last: leaf.summary)
    return children if cost(Node("", leaf.start, leaf.end, children=children)) < cost(leaf) else []


def _messages(leaf: Node, pages: str) -> list[Message]:
    return [
        {"role": "system", "content": prompt("tree_expand")},
        {"role": "user", "content": f"Section: {leaf.title}\n\n{pages}"},
    ]


def _windows(texts: dict[int, str], room: int) -> Iterator[str]:
    window, used = "", 0
    for number, text in texts.items():
        page = clip(f"[page {number}]\n{text[:PAGE_CHARACTERS]}", room - 2) + "\n\n"
        if window and used + count_tokens(page) > room:
            yield window
            window, used = "", 0
        window, used = window + page, used + count_tokens(page)
    if window:
        yield window
