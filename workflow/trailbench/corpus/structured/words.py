"""Where each word of a page's plain text stands on the page."""

import re
from collections import Counter
from dataclasses import dataclass
from math import pi
from typing import Any

from pypdfium2 import raw

from trailbench.corpus.pdf import tidy
from trailbench.corpus.pdf_layout import _units

_WORD = re.compile(r"\S+")
_LEADER = re.compile(r"[.·…_]{4,}$")


@dataclass(slots=True)
class Span:
    """Words on one line. Places are in points, as the text is read; `start` and `end` index the plain page."""

    text: str
    left: float
    right: float
    middle: float
    height: float
    start: int
    end: int

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def joined(self, other: "Span", space: str = " ") -> "Span":
        tall = self if self.height >= other.height else other
        return Span(
            self.text + space + other.text, self.left, other.right, tall.middle, tall.height, self.start, other.end
        )


def read_words(page: Any, plain: str) -> list[Span]:
    """Empty if the plain text is not this page's text layer, as after OCR."""
    layer = page.get_textpage()
    text = layer.get_text_range()
    found = [word for word in _WORD.finditer(text) if word[0].isalnum() or tidy(word[0].replace("\ufffe", "-"))]
    shown = list(_WORD.finditer(plain))
    if len(found) != len(shown) or any(a[0] != b[0] for a, b in zip(found, shown, strict=True) if a[0].isdigit()):
        return []
    handle, box = layer.raw, raw.FS_RECTF()
    direct = len(text) == _units(text) == layer.count_chars()

    def character(position: int) -> int:
        return position if direct else int(raw.FPDFText_GetCharIndexFromTextIndex(handle, _units(text[:position])))

    angles = (raw.FPDFText_GetCharAngle(handle, character(word.start())) for word in found[::10])
    turns = max(
        Counter(round(angle * 2 / pi) % 4 for angle in angles).items(), key=lambda item: item[1], default=(0, 0)
    )[0]

    def place(position: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(handle, character(position), box)
        left, top, right, bottom = box.left, -box.top, box.right, -box.bottom
        for _ in range(turns):
            left, top, right, bottom = top, -right, bottom, -left
        return left, top, right, bottom

    words = []
    for word, same in zip(found, shown, strict=True):
        # Dots that lead the eye to a figure are no part of the label.
        leader = _LEADER.search(same[0]) if same[0][-1] in ".·…_" else None
        dots = len(leader[0]) if leader else 0
        if dots < len(same[0]) and same[0] != ".":
            left, top, _, bottom = place(word.start())
            right = place(word.end() - dots - 1)[2]
            name = same[0][: len(same[0]) - dots]
            words.append(Span(name, left, right, (top + bottom) / 2, max(bottom - top, 1), same.start(), same.end()))
    return words
