"""A page's text layer, with what PDFium's bare text loses: which way is up, raised digits, and accents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import pi
from typing import Any

from pypdfium2 import raw

from trailbench.text.numbers import raised

# PDFium's marks for a hyphen at the end of a line, whose line break it has removed.
HYPHENS = "\x02\ufffe"
# It keeps the place of a character that has gone, and `tidy` drops it.
_GONE = "\u200b"
_WORD = re.compile(rf"[^\s{HYPHENS}]+[{HYPHENS}]?")
_ENDS_IN_DIGIT = re.compile(rf"(?<![^\s{HYPHENS}])[^\s{HYPHENS}]+\d")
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

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points, as the text is read. They count downwards."""


@dataclass(slots=True)
class Word:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    line: int


def units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Layer:
    """It turns the page so that most of its text is upright. Each character of `text` stays in PDFium's place."""

    def __init__(self, page: Any) -> None:
        self._box = raw.FS_RECTF()
        self._load(page)
        count = self._layer.count_chars()
        angles = (raw.FPDFText_GetCharAngle(self.handle, n) for n in range(0, count, count // SAMPLED_ANGLES + 1))
        turns = Counter(round(angle * 2 / pi) % 4 for angle in angles).most_common(1)
        self._turns = turns[0][0] if turns else 0
        if turns and page.get_rotation() != (upright := -90 * self._turns % 360):
            page.set_rotation(upright)
            self._load(page)
        self.text: str = self._layer.get_text_range()
        self._direct = len(self.text) == units(self.text) == self._layer.count_chars()
        if changes := dict([*self._raised_digits(), *self._accents()]):
            self.text = "".join(changes.get(position, each) for position, each in enumerate(self.text))

    def _load(self, page: Any) -> None:
        self._layer = page.get_textpage()
        self.handle = self._layer.raw

    def place(self, position: int) -> Box:
        box = self._box
        index = position if self._direct else self._index(position)
        raw.FPDFText_GetLooseCharBox(self.handle, index, box)
        return self.turned(box.left, box.bottom, box.right, box.top)

    def turned(self, left: float, bottom: float, right: float, top: float) -> Box:
        top, bottom = -top, -bottom
        for _ in range(self._turns):
            left, top, right, bottom = top, -right, bottom, -left
        return left, top, right, bottom

    def words(self, start: int = 0, end: int | None = None) -> list[Word]:
        words, line = list[Word](), 0
        for word in _WORD.finditer(self.text, start, len(self.text) if end is None else end):
            left, top, _, bottom = self.place(word.start())
            # PDFium runs lines together where those of two columns overlap.
            goes_back = bool(words) and left < words[-1].left and top > words[-1].top + 1
            line += goes_back or "\n" in self.text[start : word.start()] or self.text[word.start() - 1] in HYPHENS
            words.append(Word(word[0], left, top, self.place(word.end() - 1)[2], bottom, line))
            start = word.end()
        return words

    def _index(self, position: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self.handle, units(self.text[:position])))

    def _raised_digits(self) -> Iterator[tuple[int, str]]:
        """A footnote's mark or an exponent would join the figure beside it. Few words need more than two looks."""
        for word in _ENDS_IN_DIGIT.finditer(self.text):
            first, last = self.place(word.start()), self.place(word.end() - 1)
            if abs(first[3] - last[3]) <= LEAST_RISE * (first[3] - first[1]):
                continue
            # The line is that of the larger type, since a subscript is lower still.
            _, top, _, bottom = max(first, last, key=lambda box: (round(box[3] - box[1]), box[3]))
            for position in range(*word.span()):
                if LEAST_RISE < (bottom - self.place(position)[3]) / (bottom - top or 1) < 0.8:
                    yield position, raised(self.text[position])
            # PDFium takes the step back down for a new line.
            end = word.end()
            if self.text.startswith("\r\n", end) and end + 2 < len(self.text):
                left, _, _, level = self.place(end + 2)
                if left >= last[0] and abs(level - bottom) < LEAST_RISE * (bottom - top):
                    yield from ((end, " "), (end + 1, " "))

    def _accents(self) -> Iterator[tuple[int, str]]:
        """TeX draws an accent over its letter. One that stands beside a letter is an apostrophe or a sign."""
        for accent in _ACCENT.finditer(self.text):
            at = accent.start()
            left, _, right, _ = self.place(at)
            for position in (at + 1, at - 1):
                if not (letter := self.text[max(position, 0) : position + 1]).isalpha() or letter in _ACCENTS:
                    continue
                box = self.place(position)
                whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent[0]])
                if box[0] < (left + right) / 2 < box[2] and len(whole) == 1:
                    yield from ((at, _GONE), (position, whole))
                    break
