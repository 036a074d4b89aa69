"""Reads a page's text layer, with what PDFium's bare text loses: which way is up, raised digits, and accents."""

import re
import unicodedata
from collections.abc import Iterator, Set
from dataclasses import dataclass
from math import pi
from typing import Any

from pypdfium2 import raw

from trailbench.text.numbers import raised

# PDFium's characters for a hyphen at the end of a line, whose line break it has removed.
HYPHENS = "\x02\ufffe"
# This stands for a character that has gone, so that later positions hold, and `tidy` drops it.
_GONE = "\u200b"
_WORD = re.compile(rf"[^\s{HYPHENS}]+[{HYPHENS}]?")
_ENDS_IN_DIGIT = re.compile(rf"(?<![^\s{HYPHENS}])[^\s{HYPHENS}]+\d")
# Each accent as a character of its own, and its combining form.
_ACCENTS = dict(
    zip(
        "´`ˆ^˜~¨¯˘˙˚˝ˇ¸˛",
        "\u0301\u0300\u0302\u0302\u0303\u0303\u0308\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
SAMPLED_ANGLES = 7
# As a share of a line's height.
LEAST_RISE = 0.12
MOST_RISE = 0.8

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points, as the text is read. They count downwards."""


@dataclass(slots=True)
class Word:
    """A word, or several that were joined, with its box and the number of its line."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    line: int


def units(text: str) -> int:
    """Return a text's length in UTF-16 code units, which is how PDFium counts."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _height_then_bottom(box: Box) -> tuple[int, float]:
    _, top, _, bottom = box
    return round(bottom - top), bottom


class Layer:
    """A page's text and the box of each character, with the page turned so that most of its text is upright.

    Each character of `text` keeps the position that PDFium gave it.
    """

    def __init__(self, page: Any) -> None:
        self._rect = raw.FS_RECTF()
        self._load(page)
        self._turns = 0
        turns = self._sample_turns()
        if turns:
            self._turns = max(turns, key=turns.count)
            upright = -90 * self._turns % 360
            if page.get_rotation() != upright:
                page.set_rotation(upright)
                self._load(page)
        self.text: str = self._layer.get_text_range()
        self._positions_are_indexes = len(self.text) == units(self.text) == self._layer.count_chars()
        changes = dict([*self._raised_digits(), *self._accents()])
        if changes:
            self.text = "".join(changes.get(position, character) for position, character in enumerate(self.text))

    def _sample_turns(self) -> list[int]:
        """Return the angles of a few characters across the page, in quarter turns."""
        count = self._layer.count_chars()
        sampled = range(0, count, count // SAMPLED_ANGLES + 1)
        angles = [raw.FPDFText_GetCharAngle(self.handle, index) for index in sampled]
        return [round(angle * 2 / pi) % 4 for angle in angles]

    def _load(self, page: Any) -> None:
        self._layer = self.text_page = page.get_textpage()
        self.handle = self._layer.raw

    def leave_out(self, indexes: Set[int]) -> None:
        """Remove the characters that have these indexes of PDFium's. The others keep their positions."""
        characters = list(self.text)
        for position in range(len(characters)):
            if (position if self._positions_are_indexes else self._index(position)) in indexes:
                characters[position] = _GONE
        self.text = "".join(characters)

    def box(self, position: int) -> Box:
        """Return the box of the character at a position in `text`."""
        rect = self._rect
        index = position if self._positions_are_indexes else self._index(position)
        raw.FPDFText_GetLooseCharBox(self.handle, index, rect)
        return self.turned(rect.left, rect.bottom, rect.right, rect.top)

    def turned(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Convert a rectangle in the PDF's own coordinates to a box as the text is read."""
        top, bottom = -top, -bottom
        for _ in range(self._turns):
            left, top, right, bottom = top, -right, bottom, -left
        return left, top, right, bottom

    def words(self, start: int = 0, end: int | None = None) -> list[Word]:
        """Return the words between two positions in `text`, with their boxes and lines."""
        words: list[Word] = []
        line = 0
        for word in _WORD.finditer(self.text, start, len(self.text) if end is None else end):
            left, top, _, bottom = self.box(word.start())
            _, _, right, _ = self.box(word.end() - 1)
            # PDFium runs lines together where those of two columns overlap.
            goes_back = bool(words) and left < words[-1].left and top > words[-1].top + 1
            if goes_back or "\n" in self.text[start : word.start()] or self.text[word.start() - 1] in HYPHENS:
                line += 1
            words.append(Word(word[0], left, top, right, bottom, line))
            start = word.end()
        return words

    def _index(self, position: int) -> int:
        """Return PDFium's index of the character at a position in `text`."""
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self.handle, units(self.text[:position])))

    def _raised_digits(self) -> Iterator[tuple[int, str]]:
        """Yield positions and new characters that keep a footnote's number or an exponent from joining a figure.

        Few words need more than their two ends measured.
        """
        for word in _ENDS_IN_DIGIT.finditer(self.text):
            first = self.box(word.start())
            last = self.box(word.end() - 1)
            _, first_top, _, first_bottom = first
            last_left, _, _, last_bottom = last
            if abs(first_bottom - last_bottom) <= LEAST_RISE * (first_bottom - first_top):
                continue
            # The line is that of the larger type, since a subscript is lower still.
            _, top, _, bottom = max(first, last, key=_height_then_bottom)
            height = bottom - top
            for position in range(word.start(), word.end()):
                _, _, _, character_bottom = self.box(position)
                rise = (bottom - character_bottom) / (height or 1)
                if LEAST_RISE < rise < MOST_RISE:
                    yield position, raised(self.text[position])
            # PDFium takes the step back down for a new line.
            end = word.end()
            if self.text.startswith("\r\n", end) and end + 2 < len(self.text):
                next_left, _, _, next_bottom = self.box(end + 2)
                if next_left >= last_left and abs(next_bottom - bottom) < LEAST_RISE * height:
                    yield end, " "
                    yield end + 1, " "

    def _accents(self) -> Iterator[tuple[int, str]]:
        """Yield positions and new characters that join each accent to the letter under it.

        TeX draws an accent over its letter. One that stands beside a letter is an apostrophe or a sign.
        """
        for accent in _ACCENT.finditer(self.text):
            left, _, right, _ = self.box(accent.start())
            centre = (left + right) / 2
            for position in (accent.start() + 1, accent.start() - 1):
                letter = self.text[max(position, 0) : position + 1]
                if not letter.isalpha() or letter in _ACCENTS:
                    continue
                letter_left, _, letter_right, _ = self.box(position)
                accented = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent[0]])
                if letter_left < centre < letter_right and len(accented) == 1:
                    yield accent.start(), _GONE
                    yield position, accented
                    break
