"""Finds where each word of a page's plain text stands, and where lines are ruled."""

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
THICKEST_RULE = 3


@dataclass(slots=True)
class TextSpan:
    """Words on one line. Positions are in points, as the text is read; `start` and `end` index the plain page."""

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

    def joined(self, following: "TextSpan", space: str = " ") -> "TextSpan":
        """Return this span and the one on its right as one, at the height of the taller."""
        taller = self if self.height >= following.height else following
        start = min(self.start, following.start)
        end = max(self.end, following.end)
        text = self.text + space + following.text
        return TextSpan(text, self.left, following.right, taller.middle, taller.height, start, end)


@dataclass(slots=True)
class Rule:
    """A horizontal line that is drawn on the page."""

    left: float
    right: float
    middle: float


class PageGeometry:
    """The words and rules of a page, turned so that most of its text reads from left to right."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self._layer = Layer(page)
        # A hyphen that ends a line is a control character in the text layer, and a hyphen in the plain page.
        words = _WORD.finditer(self._layer.text)
        self._layer_words = [word for word in words if word[0].isalnum() or tidy(word[0].replace("\x02", "-"))]

    def words(self, plain: str) -> list[TextSpan]:
        """Return a span for each word of the page's plain text.

        Return none if that is not this page's text layer in its own order, as after OCR.
        """
        plain_words = list(_WORD.finditer(plain))
        if len(self._layer_words) != len(plain_words):
            return []
        pairs = list(zip(self._layer_words, plain_words, strict=True))
        for layer_word, plain_word in pairs:
            text = layer_word[0]
            if text != plain_word[0] and text.isascii() and text.isalnum():
                return []
        spans = []
        for layer_word, plain_word in pairs:
            whole = plain_word[0]
            # Dots that lead the eye to a figure are no part of the label.
            text = _LEADER.sub("", whole) if whole[-1] in ".·…_" else whole
            if text in ("", "."):
                continue
            leader_length = len(whole) - len(text)
            left, top, _, bottom = self._layer.box(layer_word.start())
            _, _, right, _ = self._layer.box(layer_word.end() - leader_length - 1)
            spans.append(TextSpan(text, left, right, (top + bottom) / 2, max(bottom - top, 1), *plain_word.span()))
        return spans

    @cached_property
    def rules(self) -> list[Rule]:
        """The page's horizontal rules, with their pieces joined, since a rule is often drawn cell by cell."""
        pieces = []
        handle = self._page.raw
        bounds = [ctypes.c_float() for _ in range(4)]
        for index in range(raw.FPDFPage_CountObjects(handle)):
            item = raw.FPDFPage_GetObject(handle, index)
            if raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(item, *bounds):
                left, top, right, bottom = self._layer.turned(*(bound.value for bound in bounds))
                if bottom - top < min(THICKEST_RULE, right - left):
                    pieces.append(Rule(left, right, round((top + bottom) / 2)))
        rules: list[Rule] = []
        for piece in sorted(pieces, key=lambda piece: (piece.middle, piece.left)):
            if rules and rules[-1].middle == piece.middle and piece.left < rules[-1].right + 1:
                rules[-1].right = max(rules[-1].right, piece.right)
            else:
                rules.append(piece)
        return rules
