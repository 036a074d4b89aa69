"""Where each word of a page's plain text stands, and where lines are ruled."""

import ctypes
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pypdfium2 import raw

from trailbench.documents.pdf.layer import Layer
from trailbench.documents.pdf.text import tidy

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
        start, end = min(self.start, other.start), max(self.end, other.end)
        return Span(self.text + space + other.text, self.left, other.right, tall.middle, tall.height, start, end)


@dataclass(slots=True)
class Rule:
    left: float
    right: float
    middle: float


class Sheet:
    """A page, turned so that most of its text reads from left to right."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self._layer = Layer(page)
        # A hyphen that ends a line is a mark in the text layer, and a hyphen in the plain page.
        words = _WORD.finditer(self._layer.text)
        self._found = [word for word in words if word[0].isalnum() or tidy(word[0].replace("\x02", "-"))]

    def words(self, plain: str) -> list[Span]:
        """Empty if the plain text is not this page's text layer in its own order, as after OCR."""
        shown = list(_WORD.finditer(plain))
        pairs = list(zip(self._found, shown, strict=False))
        if len(self._found) != len(shown) or any(
            word[0] != same[0] for word, same in pairs if word[0].isascii() and word[0].isalnum()
        ):
            return []
        words = []
        for word, same in pairs:
            # Dots that lead the eye to a figure are no part of the label.
            text = _LEADER.sub("", same[0]) if same[0][-1] in ".·…_" else same[0]
            if text not in ("", "."):
                left, top, _, bottom = self._layer.place(word.start())
                right = self._layer.place(word.end() - (len(same[0]) - len(text)) - 1)[2]
                words.append(Span(text, left, right, (top + bottom) / 2, max(bottom - top, 1), *same.span()))
        return words

    @cached_property
    def rules(self) -> list[Rule]:
        """The level ones. A rule is often drawn cell by cell."""
        pieces, handle = [], self._page.raw
        bounds = [ctypes.c_float() for _ in range(4)]
        for index in range(raw.FPDFPage_CountObjects(handle)):
            item = raw.FPDFPage_GetObject(handle, index)
            if raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(item, *bounds):
                left, top, right, bottom = self._layer.turned(*(bound.value for bound in bounds))
                if bottom - top < min(3, right - left):
                    pieces.append(Rule(left, right, round((top + bottom) / 2)))
        rules: list[Rule] = []
        for piece in sorted(pieces, key=lambda piece: (piece.middle, piece.left)):
            if rules and rules[-1].middle == piece.middle and piece.left < rules[-1].right + 1:
                rules[-1].right = max(rules[-1].right, piece.right)
            else:
                rules.append(piece)
        return rules
