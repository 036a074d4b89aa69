"""Shorten an observation that is too long for report.html, keeping first the evidence and what the answer cites."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from trailbench.analysis.likeness import best_line
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.systems.base.showing import split_at_headings

# This share of the room is divided evenly, since the answer may be on a page that nobody has labelled as gold.
EVEN_SHARE = 1 / 3


class Excerpt(NamedTuple):
    """The part of a passage that is shown. The page's script reads these fields by position."""

    text: str
    before: int
    """The number of characters left out before the text."""
    after: int
    """The number of characters left out after the text."""
    gold: bool
    cited: bool
    mark: tuple[int, int] | None
    """The start and end of the line to highlight, which is the one most like the question and its gold answer."""


@dataclass
class _ObservedPassage:
    """One passage of an observation, with its heading if it has one."""

    text: str
    gold: bool
    cited: bool
    size: int = 0
    """The number of characters that its excerpt may have."""

    @property
    def priority(self) -> tuple[bool, bool]:
        return self.gold, self.cited


def excerpts(observation: str, longest: int, question: Question, cited: Collection[Page]) -> list[Excerpt]:
    """Return an excerpt of each passage, in order, with about `longest` characters in all.

    A passage that is gold or cited keeps its heading, as an excerpt of its own.
    """
    passages = _split_passages(observation, question, cited)
    _share_room(passages, longest)
    return [excerpt for passage in passages for excerpt in _cut(passage, question)]


def _split_passages(observation: str, question: Question, cited: Collection[Page]) -> list[_ObservedPassage]:
    """Split an observation at its headings, and note which passages are gold and which are cited."""
    passages = []
    for page, text in split_at_headings(observation):
        is_gold = page is not None and question.is_gold(page)
        passages.append(_ObservedPassage(text, is_gold, page in cited))
    return passages


def _share_room(passages: list[_ObservedPassage], room: int) -> None:
    """Set each passage's size. All get some. The rest goes to gold passages, then cited ones, then others."""
    for passage in passages:
        passage.size = min(len(passage.text), int(room * EVEN_SHARE / len(passages)))
    spare = room - sum(passage.size for passage in passages)

    for priority in sorted({passage.priority for passage in passages}, reverse=True):
        group = [passage for passage in passages if passage.priority == priority]
        # The shortest goes first, so that it leaves what it cannot use to the others.
        group.sort(key=lambda passage: len(passage.text))
        for served, passage in enumerate(group):
            share = spare // (len(group) - served)
            extra = min(share, len(passage.text) - passage.size)
            passage.size += extra
            spare -= extra


def _cut(passage: _ObservedPassage, question: Question) -> list[Excerpt]:
    """Cut a passage to its size. A gold or cited one keeps its heading and the text around its best line."""
    kept = []
    body = passage.text
    line = None
    if (passage.gold or passage.cited) and "\n" in passage.text:
        heading, body = passage.text.split("\n", 1)
        kept.append(Excerpt(f"{heading}\n", 0, 0, passage.gold, passage.cited, None))
        line = best_line(body, question)

    start = 0
    highlight = None
    if line:
        line_start, line_end = line
        # The line starts a third of the way in, unless it is too near an end of the passage.
        latest_start = len(body) - passage.size
        start = max(0, min(line_start - passage.size // 3, latest_start))
        highlight = (line_start - start, line_end - start)
    end = start + passage.size
    kept.append(Excerpt(body[start:end], start, max(0, len(body) - end), passage.gold, passage.cited, highlight))
    return kept
