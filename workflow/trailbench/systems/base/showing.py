"""Fitting passages into a prompt, and knowing exactly which of them reached it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from trailbench.indexes.search.whole_tables import NOTICE
from trailbench.records.documents import Page, Passage
from trailbench.systems.base.system import Observation
from trailbench.text.tokens import clip, count_tokens

# A shorter scrap of a passage is not worth showing, and should not count as having read the page.
LEAST_TOKENS = 30
LEAD_TOKENS = 14
_CUT = "[Cut to fit.]"
_HEADING = re.compile(r"^\[.+, page \d+\]\n", re.MULTILINE)


@dataclass(frozen=True)
class Shown:
    text: str
    passages: list[Passage]
    cut: bool

    @property
    def tokens_read(self) -> int:
        return sum(count_tokens(passage.text) for passage in self.passages)


def show(observation: Observation, tokens: int) -> Shown:
    """The observation within `tokens`, in order. If anything is left out, the text says so."""
    if observation.in_full is not None and (leads := observation.passages[observation.in_full :]):
        lines = [_lead(each, observation) for each in leads]
        more = clip("\n".join(["Also found, to read if need be:", *lines]), tokens // 4)
        whole = replace(observation, passages=observation.passages[: observation.in_full], in_full=None)
        shown = show(whole, tokens - count_tokens(more) - 2)
        return replace(shown, text=f"{shown.text}\n\n{more}")
    shown, left = _fit(observation, tokens)
    if not shown.cut:
        return shown
    room = tokens - count_tokens(_notice(observation, left)) - 2
    while True:  # the notice depends on what is left out, and that on the notice's length
        shown, left = _fit(observation, room)
        text = f"{shown.text}\n\n{_notice(observation, left)}".lstrip()
        if count_tokens(text) <= tokens or room <= 0:
            return Shown(text, shown.passages, cut=True)
        room -= count_tokens(text) - tokens


def without_headings(text: str) -> str:
    """Return shown text without the lines that name each passage's page, and without the notices of cuts."""
    return NOTICE.sub("", _HEADING.sub("", text.removesuffix(_CUT))).strip()


def _lead(passage: Passage, observation: Observation) -> str:
    line = observation.leads.get(passage) or clip(" ".join(passage.text.split()), LEAD_TOKENS)
    return f"[{passage.document}, page {passage.page}] {line} … {_remark(passage, observation)}".rstrip()


def _remark(passage: Passage, observation: Observation) -> str:
    remark = observation.remarks.get(Page(passage.document, passage.page))
    return f"({remark})\n" if remark else ""


def _notice(observation: Observation, left: Sequence[Passage]) -> str:
    return f"{_CUT} {observation.rest(left)}" if left and observation.rest else _CUT


def _fit(observation: Observation, tokens: int) -> tuple[Shown, list[Passage]]:
    note = clip(observation.note, tokens)
    blocks = [note] if note else []
    tokens -= count_tokens(note) + 2 * len(blocks)
    shown, left = [], list(observation.passages)
    while left:
        passage = left[0]
        heading = f"[{passage.document}, page {passage.page}]\n{_remark(passage, observation)}"
        tokens -= count_tokens(heading)
        size = count_tokens(passage.text)
        if tokens < min(size, LEAST_TOKENS):
            break
        text = passage.text if size <= tokens else clip(passage.text, tokens)
        blocks.append(heading + text)
        shown.append(Passage(passage.document, passage.page, text, passage.start))
        if size > tokens:
            left[0] = Passage(passage.document, passage.page, passage.text[len(text) :], passage.start + len(text))
            break
        tokens -= size + 2
        del left[0]
    return Shown("\n\n".join(blocks), shown, bool(left) or note != observation.note), left
