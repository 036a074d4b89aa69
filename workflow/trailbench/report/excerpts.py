"""Shorten an observation that is too long for report.html, keeping first the evidence and what the answer cites."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.systems.base.showing import HEADING

# Matches a number such as "1,577.00", or a word of three letters or more.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|\w{3,}")
# Matches a line of text. A longer line counts as several.
_LINE = re.compile(r"[^\n]{1,300}")
# A passage that is neither gold nor cited keeps this many characters: enough to see which passage it is.
LEAST_CHARACTERS = 80
# A word of the gold answer counts this many times as much as a word of the question.
ANSWER_WEIGHT = 5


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


def likeness(line: str, question: Question) -> int:
    """Score a line by the words that it shares with the question, and with the gold answer and any quotations."""
    question_words = _words(question.question)
    gold_texts = [question.answer or "", *(quotation.text for quotation in question.quotations)]
    answer_words = _words(" ".join(gold_texts)) - question_words
    words = _words(line)
    return len(words & question_words) + ANSWER_WEIGHT * len(words & answer_words)


def _split_passages(observation: str, question: Question, cited: Collection[Page]) -> list[_ObservedPassage]:
    """Split an observation at its headings. Any text before the first heading is a passage of no page."""
    page_starting_at = {}
    for heading in HEADING.finditer(observation):
        document, number = heading.groups()
        page_starting_at[heading.start()] = Page(document, int(number))

    passages = []
    for start, end in pairwise(sorted({0, *page_starting_at, len(observation)})):
        page = page_starting_at.get(start)
        is_gold = False
        if page:
            (gold_name,) = question.as_gold([page])
            is_gold = gold_name in (question.evidence or [])
        passages.append(_ObservedPassage(observation[start:end], is_gold, page in cited))
    return passages


def _share_room(passages: list[_ObservedPassage], room: int) -> None:
    """Set each passage's size. All get a little. The rest goes to gold passages, then cited ones, then others."""
    for passage in passages:
        passage.size = min(len(passage.text), LEAST_CHARACTERS, room // len(passages))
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
    best_line = None
    if (passage.gold or passage.cited) and "\n" in passage.text:
        heading, body = passage.text.split("\n", 1)
        kept.append(Excerpt(f"{heading}\n", 0, 0, passage.gold, passage.cited, None))
        best_line = _best_line(body, question)

    start = 0
    highlight = None
    if best_line:
        line_start, line_end = best_line
        # The line starts a third of the way in, unless it is too near an end of the passage.
        latest_start = len(body) - passage.size
        start = max(0, min(line_start - passage.size // 3, latest_start))
        highlight = (line_start - start, line_end - start)
    end = start + passage.size
    kept.append(Excerpt(body[start:end], start, max(0, len(body) - end), passage.gold, passage.cited, highlight))
    return kept


@lru_cache(64)
def _words(text: str) -> set[str]:
    """Return the words and numbers of a text, normalised so that 1,577 and 1577.00 are the same."""
    return {re.sub(r",|\.0+$", "", word) for word in _WORD.findall(text.casefold())}


def _best_line(text: str, question: Question) -> tuple[int, int] | None:
    """Return the start and end of the line that is most like the question, or None if no line is like it at all."""
    best_score = 0
    best_span = None
    for line in _LINE.finditer(text):
        score = likeness(line.group(), question)
        if score > best_score:
            best_score = score
            best_span = line.span()
    return best_span
