"""Words gathered into lines, and parted into phrases wherever a column could end."""

import re
from bisect import insort
from itertools import pairwise

from trailbench.documents.pdf.structured.sheet import Span
from trailbench.text.figures import CURRENCY_SIGN, YEAR, is_printed_figure

Line = list[Span]

_OPENS = re.compile(rf"\(?{CURRENCY_SIGN}\(?|\(")
_CLOSES = re.compile(r"[)%]+")
_CLOSES_AFTER = re.compile(rf"[)%]+|{CURRENCY_SIGN}")  # for a line whose currency signs follow their figures
_YEAR_ALONE = re.compile(rf"({YEAR.pattern})[A-Z]?(?: ?\(?\w\)?|[ *†]+)*")
# In heights of a line, of which a space is about a quarter.
_COLUMN_GAP, _FIGURE_GAP = 0.55, 0.36


def is_figure(span: Span) -> bool:
    """A dash or an "n/a" in a figure's place is one too."""
    return is_printed_figure(span.text)


def is_row(line: Line) -> bool:
    """Whether it has figures, and they are not the years of a header."""
    figures = [span.text for span in line[1:] or line if is_figure(span)]
    if 2 * len(figures) < len(line) - 2 or not figures:
        return False
    found = [_YEAR_ALONE.fullmatch(figure) for figure in figures]
    years = sorted({int(match[1]) for match in found if match})
    return not (all(found) and all(after - before <= 10 for before, after in pairwise(years)))


def gather(words: list[Span]) -> list[Line]:
    """In the order of the text, which keeps a table apart from a column of prose beside it."""
    lines: list[list[Span]] = []
    level = None
    for word in words:
        tall = max(word.height, level.height) if level else 0
        # Spreadsheets draw a currency sign after its figure, and some figures after their neighbours.
        follows = level and (word.left > lines[-1][-1].left - 1 or not any(map(str.isalpha, word.text)))
        if level and follows and abs(word.middle - level.middle) < 0.45 * tall:
            insort(lines[-1], word, key=lambda word: word.left)
            level = word if word.height >= 0.9 * level.height else level
        else:
            lines.append([word])
            level = word
    return [_phrases(line) for line in lines]


def _phrases(words: list[Span]) -> Line:
    phrases = [words[0]]
    closes = _CLOSES_AFTER if re.fullmatch(CURRENCY_SIGN, words[-1].text) else _CLOSES
    for before, word in pairwise(words):
        last = phrases[-1]
        gap = (word.left - last.right) / max(last.height, word.height)
        if (_OPENS.fullmatch(last.text) and (is_figure(word) or word.text == "(")) or (
            closes.fullmatch(word.text) and gap < 1.5 and is_figure(last)
        ):
            phrases[-1] = last.joined(word, "")
        elif gap > _FIGURE_GAP and _typed_space(before, word):
            phrases[-1] = last.joined(word)
        elif word.height < 0.8 * last.height and gap < 1 and len(word.text) < 8:
            # The mark of a footnote must not read as more digits, or as a cell.
            mark = word.text.isdigit() and is_figure(last)
            phrases[-1] = last.joined(word, " (" if mark else " ")
            phrases[-1].text += ")" * mark
        elif gap > _COLUMN_GAP or (gap > 0.1 and _parts_figures(last, word, gap, len(phrases) > 1)):
            phrases.append(word)
        else:
            phrases[-1] = last.joined(word)
    return phrases


def _typed_space(before: Span, word: Span) -> bool:
    """In a font of fixed width, as of program code, one space is as wide as the gap between two columns."""
    gap = word.left - before.right
    return all(abs((span.right - span.left) / len(span.text) - gap) < 0.03 * gap for span in (before, word))


def _parts_figures(last: Span, word: Span, gap: float, in_columns: bool) -> bool:
    if in_columns and _OPENS.match(word.text) and word.text[0] != "(":
        return is_figure(last)
    return gap > _FIGURE_GAP and is_figure(last) and is_figure(word)
