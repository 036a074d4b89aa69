"""Have a model propose subsections for a long leaf. Each title must be printed on the page that it names."""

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
LEAST_TITLE_CHARACTERS = 4
# A title within this many characters of the top of its page leaves none of the page to the section before.
PAGE_HEAD = 80
SCHEMA = record(sections={"type": "array", "items": record(title=TEXT, page={"type": "integer"})})


def expand(leaf: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> list[Node]:
    """Return children for the leaf, or none if they would not lower its cost. `texts` is its own text, by page."""
    titles = _propose_titles(leaf, texts, chat, meter)
    if not titles:
        return []
    starts = sorted(titles)
    ends = [page - 1 if offset <= PAGE_HEAD else page for page, offset in starts[1:]]
    ends.append(leaf.end)
    children = []
    for (page, offset), end in zip(starts, ends, strict=True):
        summary = extract_summary(texts[page][offset:].splitlines())
        children.append(Node(titles[page, offset], page, max(page, end), summary, source="model"))
    children = cover(children, leaf.start, leaf.end, f"{leaf.title} (opening)", lambda first, last: leaf.summary)
    expanded = Node("", leaf.start, leaf.end, children=children)
    return children if cost(expanded) < cost(leaf) else []


def _propose_titles(leaf: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> dict[tuple[int, int], str]:
    """Ask the model for titles, and return those that are printed, by their page and their offset in its text."""
    titles: dict[tuple[int, int], str] = {}
    room = chat.room - prompt_tokens(_messages(leaf, ""))
    for window in _windows(texts, room):
        for proposal in chat.ask(_messages(leaf, window), SCHEMA, meter)["sections"]:
            title = " ".join(proposal["title"].split())
            page = int(proposal["page"])
            squashed = squash(title)
            if len(squashed) < LEAST_TITLE_CHARACTERS or squashed == squash(leaf.title):
                continue
            offset = find_title(title, texts.get(page, ""))
            if offset is not None and squashed in squash(texts[page]):
                titles.setdefault((page, offset), title)
    return titles


def _messages(leaf: Node, pages: str) -> list[Message]:
    return [
        {"role": "system", "content": prompt("tree_expand")},
        {"role": "user", "content": f"Section: {leaf.title}\n\n{pages}"},
    ]


def _windows(texts: dict[int, str], room: int) -> Iterator[str]:
    """Yield the pages, each under its number, joined into texts of at most `room` tokens."""
    window = ""
    used = 0
    for number, text in texts.items():
        page = clip(f"[page {number}]\n{text[:PAGE_CHARACTERS]}", room - 2) + "\n\n"
        tokens = count_tokens(page)
        if window and used + tokens > room:
            yield window
            window = ""
            used = 0
        window += page
        used += tokens
    if window:
        yield window
