"""Fitting passages into a prompt, and knowing exactly which of them reached it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from trailbench.indexes.search.whole_tables import NOTICE
from trailbench.models.backends.interface import Image
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.systems.base.system import Observation
from trailbench.text.tokens import clip, count_tokens

# A shorter scrap of a passage is not worth showing, and should not count as having read the page.
LEAST_TOKENS = 30
# A passage that is only listed, and was given no lead, is shown by this much of its opening.
OPENING_TOKENS = 14
# What is allowed for the blank line between two blocks of text.
GAP_TOKENS = 2
_CUT = "[Cut to fit.]"
# The line that starts a passage, such as "[annual_report, page 12]".
HEADING = re.compile(r"^\[(.+), page (\d+)\](?:\n|\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Shown:
    """The text that a model is shown of an observation, the passages in that text, and whether any was left out."""

    text: str
    passages: list[Passage]
    cut: bool
    images: Mapping[Page, Image] = field(default_factory=dict)

    @property
    def pages(self) -> list[Page]:
        """The pages that reached the model, in either form."""
        return list(dict.fromkeys([*self.images, *pages_of(self.passages)]))

    @property
    def image_tokens(self) -> int:
        return sum(image.tokens for image in self.images.values())

    @property
    def tokens_read(self) -> int:
        return self.image_tokens + sum(count_tokens(passage.text) for passage in self.passages)


def show(observation: Observation, tokens: int) -> Shown:
    """Write the observation out in order, within `tokens`. If anything is left out, the text says so."""
    if observation.images:
        return _show_with_images(observation, tokens)
    if observation.in_full is not None and observation.passages[observation.in_full :]:
        return _show_with_leads(observation, tokens)
    shown, left_out = _fit(observation, tokens)
    if not shown.cut:
        return shown
    room = tokens - count_tokens(_cut_notice(observation, left_out)) - GAP_TOKENS
    while True:  # the notice depends on what is left out, and that on the notice's length
        shown, left_out = _fit(observation, room)
        text = f"{shown.text}\n\n{_cut_notice(observation, left_out)}".lstrip()
        excess = count_tokens(text) - tokens
        if excess <= 0 or room <= 0:
            return Shown(text, shown.passages, cut=True)
        room -= excess


def without_headings(text: str) -> str:
    """Return shown text without the lines that name each passage's page, and without the notices of cuts."""
    return NOTICE.sub("", HEADING.sub("", text.removesuffix(_CUT))).strip()


def split_at_headings(text: str) -> list[tuple[Page | None, str]]:
    """Split shown text into its passages, each with its heading. Any text before the first is of no page."""
    page_starting_at = {}
    for heading in HEADING.finditer(text):
        document, number = heading.groups()
        page_starting_at[heading.start()] = Page(document, int(number))
    bounds = sorted({0, *page_starting_at, len(text)})
    return [(page_starting_at.get(start), text[start:end]) for start, end in pairwise(bounds)]


def heading_of(passage: Passage | Page) -> str:
    """Return the label that a passage is shown under, such as "[report, page 5]"."""
    return f"[{passage.document}, page {passage.page}]"


def _show_with_images(observation: Observation, tokens: int) -> Shown:
    """Show the images that fit, and the text in what room is left."""
    images = {}
    for page, image in observation.images.items():
        size = image.tokens + count_tokens(image.label)
        if size <= tokens:
            images[page] = image
            tokens -= size
    shown = show(replace(observation, images={}), max(tokens, LEAST_TOKENS))
    return replace(shown, images=images, cut=shown.cut or len(images) < len(observation.images))


def _show_with_leads(observation: Observation, tokens: int) -> Shown:
    """Show the first passages whole, and list the others a line each, in at most a quarter of the tokens."""
    leads = [_lead(passage, observation) for passage in observation.passages[observation.in_full :]]
    listing = clip("\n".join(["Also found, to read if need be:", *leads]), tokens // 4)
    first_passages = replace(observation, passages=observation.passages[: observation.in_full], in_full=None)
    shown = show(first_passages, tokens - count_tokens(listing) - GAP_TOKENS)
    return replace(shown, text=f"{shown.text}\n\n{listing}")


def _lead(passage: Passage, observation: Observation) -> str:
    """Return the line that stands for a passage that is not shown whole."""
    line = observation.leads.get(passage) or clip(" ".join(passage.text.split()), OPENING_TOKENS)
    return f"{heading_of(passage)} {line} … {_remark(passage, observation)}".rstrip()


def _remark(passage: Passage, observation: Observation) -> str:
    """Return the observation's remark on the passage's page, as a line in brackets, or "" if it has none."""
    remark = observation.remarks.get(Page(passage.document, passage.page))
    return f"({remark})\n" if remark else ""


def _cut_notice(observation: Observation, left_out: Sequence[Passage]) -> str:
    """Say that the text was cut, and how to ask for the rest if the tool has a way."""
    if left_out and observation.rest:
        return f"{_CUT} {observation.rest(left_out)}"
    return _CUT


def _fit(observation: Observation, tokens: int) -> tuple[Shown, list[Passage]]:
    """Write out the note and then the passages until the tokens run out. Return that, and what is left out."""
    note = clip(observation.note, tokens)
    room = tokens - count_tokens(note)
    blocks = []
    if note:
        blocks.append(note)
        room -= GAP_TOKENS

    included = []
    remaining = list(observation.passages)
    while remaining:
        passage = remaining[0]
        heading = f"{heading_of(passage)}\n{_remark(passage, observation)}"
        room -= count_tokens(heading)
        size = count_tokens(passage.text)
        if room < min(size, LEAST_TOKENS):
            break
        text = passage.text if size <= room else clip(passage.text, room)
        blocks.append(heading + text)
        included.append(Passage(passage.document, passage.page, text, passage.start))
        if size > room:
            remaining[0] = Passage(passage.document, passage.page, passage.text[len(text) :], passage.start + len(text))
            break
        room -= size + GAP_TOKENS
        del remaining[0]

    cut = bool(remaining) or note != observation.note
    return Shown("\n\n".join(blocks), included, cut), remaining
