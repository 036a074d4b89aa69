"""What report.html keeps of an observation that is too long for it: first the evidence, and what the answer cites."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from trailbench.records.documents import Page
from trailbench.records.gold import Question

_HEADING = re.compile(r"^\[([^\n]+), page (\d+)\]$", re.MULTILINE)
_WORD = re.compile(r"\d+(?:[.,]\d+)*|\w{3,}")
# Of a passage that is neither: enough to see which it is.
LEAST = 80
ANSWER_WEIGHT = 5


class Excerpt(NamedTuple):
    text: str
    before: int
    after: int
    """The characters left out on each side."""
    gold: bool
    cited: bool
    mark: tuple[int, int] | None
    """The line that is most like the question and its gold answer."""


def excerpts(observation: str, longest: int, question: Question, cited: Collection[Page]) -> list[Excerpt]:
    """One for each passage, in order, with about `longest` characters in all. A kept passage keeps its heading."""
    headings = list(_HEADING.finditer(observation))
    pages = {found.start(): Page(found[1], int(found[2])) for found in headings}
    blocks = [(observation[a:b], pages.get(a)) for a, b in pairwise(sorted({0, *pages, len(observation)}))]
    roles = [
        (bool(page and question.as_gold([page])[0] in (question.evidence or [])), page in cited) for _, page in blocks
    ]
    sizes = [min(len(text), LEAST, longest // len(blocks)) for text, _ in blocks]
    # Gold pages share the room first, then cited ones, then the rest. A short one leaves its share to the others.
    for role in sorted(set(roles), reverse=True):
        places = sorted((n for n, each in enumerate(roles) if each == role), key=lambda n: len(blocks[n][0]))
        for done, place in enumerate(places):
            sizes[place] = min(len(blocks[place][0]), sizes[place] + (longest - sum(sizes)) // (len(places) - done))
    kept = []
    for (text, page), (gold, is_cited), size in zip(blocks, roles, sizes, strict=True):
        heading, body = text.split("\n", 1) if page and "\n" in text and (gold or is_cited) else ("", text)
        mark = _best_line(body, question) if heading else None
        start = max(0, min(mark[0] - size // 3, len(body) - size)) if mark else 0
        kept += [Excerpt(f"{heading}\n", 0, 0, gold, is_cited, None)] * bool(heading)
        shifted = (mark[0] - start, mark[1] - start) if mark else None
        kept.append(
            Excerpt(body[start : start + size], start, max(0, len(body) - start - size), gold, is_cited, shifted)
        )
    return kept


def likeness(line: str, question: Question) -> int:
    """How many of the question's words it has, and of those that the gold answer and any quotation add."""
    asked, gold = (
        _words(question.question),
        _words(" ".join([question.answer or "", *(x.text for x in question.quotations)])),
    )
    words = _words(line)
    return len(words & asked) + ANSWER_WEIGHT * len(words & gold - asked)


@lru_cache(64)
def _words(text: str) -> set[str]:
    """1,577 and 1577.00 are one figure."""
    return {re.sub(r",|\.0+$", "", word) for word in _WORD.findall(text.casefold())}


def _best_line(text: str, question: Question) -> tuple[int, int] | None:
    lines = [(likeness(line[0], question), line.span()) for line in re.finditer(r"[^\n]{1,300}", text)]
    worth, span = max(lines, key=lambda line: line[0], default=(0, None))
    return span if worth else None
