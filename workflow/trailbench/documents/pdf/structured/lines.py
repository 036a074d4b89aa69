"""Gathers words into lines, and splits each line into phrases wherever a column could end."""

import re
from bisect import insort
from dataclasses import replace
from itertools import pairwise

from trailbench.documents.pdf.structured.geometry import TextSpan
from trailbench.text.figures import CURRENCY_SIGN, YEAR, is_printed_figure

Line = list[TextSpan]

_OPENS = re.compile(rf"\(?{CURRENCY_SIGN}\(?|\(")
_CLOSES = re.compile(r"[)%]+")
_CLOSES_AFTER = re.compile(rf"[)%]+|{CURRENCY_SIGN}")  # for a line whose currency signs follow their figures
# A year with at most a letter or a footnote after it, such as "2024E" or "2023 (a)".
_YEAR_ALONE = re.compile(rf"({YEAR.pattern})[A-Z]?(?: ?\(?\w\)?|[ *†]+)*")
# In heights of a line, of which a space is about a quarter.
_COLUMN_GAP = 0.55
_FIGURE_GAP = 0.36
_MOST_YEARS_APART = 10


def is_figure_span(span: TextSpan) -> bool:
    """Say whether a span is a figure, or a dash or an "n/a" that stands for one."""
    return is_printed_figure(span.text)


def figures_of(line: Line) -> list[TextSpan]:
    """Return a line's figures. Its first span is a label, unless that is all that it has."""
    return [span for span in line[1:] or line if is_figure_span(span)]


def is_row(line: Line) -> bool:
    """Say whether a line has enough figures for a row, and they are not the years of a header."""
    figures = figures_of(line)
    if not figures or 2 * len(figures) < len(line) - 2:
        return False
    years = set()
    for figure in figures:
        year = _YEAR_ALONE.fullmatch(figure.text)
        if not year:
            return True
        years.add(int(year[1]))
    return any(after - before > _MOST_YEARS_APART for before, after in pairwise(sorted(years)))


def gather(words: list[TextSpan]) -> list[Line]:
    """Gather words into lines in the order of the text, which keeps a table apart from a column of prose beside it."""
    lines: list[list[TextSpan]] = []
    reference = None  # the line's latest word of full size
    for word in words:
        if reference and _is_on_line(word, lines[-1], reference):
            insort(lines[-1], word, key=lambda word: word.left)
            if word.height >= 0.9 * reference.height:
                reference = word
        else:
            lines.append([word])
            reference = word
    return [_phrases(line) for line in lines]


def _is_on_line(word: TextSpan, line: Line, reference: TextSpan) -> bool:
    """Say whether a word goes on with a line, at the height of the line's `reference` word."""
    # Spreadsheets draw a currency sign after its figure, and some figures after their neighbours.
    follows = word.left > line[-1].left - 1 or not any(map(str.isalpha, word.text))
    return follows and abs(word.middle - reference.middle) < 0.45 * max(word.height, reference.height)


def _phrases(words: list[TextSpan]) -> Line:
    """Join a line's words into phrases, each of which could be a label or a cell."""
    phrases = [words[0]]
    closes = _CLOSES_AFTER if re.fullmatch(CURRENCY_SIGN, words[-1].text) else _CLOSES
    for before, word in pairwise(words):
        last = phrases[-1]
        gap = (word.left - last.right) / max(last.height, word.height)
        opens_figure = _OPENS.fullmatch(last.text) and (is_figure_span(word) or word.text == "(")
        closes_figure = closes.fullmatch(word.text) and gap < 1.5 and is_figure_span(last)
        is_footnote = word.height < 0.8 * last.height and gap < 1 and len(word.text) < 8
        if opens_figure or closes_figure:
            phrases[-1] = last.joined(word, "")
        elif gap > _FIGURE_GAP and _typed_space(before, word):
            phrases[-1] = last.joined(word)
        elif is_footnote:
            # A footnote's number must not read as more digits, or as a cell.
            if word.text.isdigit() and is_figure_span(last):
                word = replace(word, text=f"({word.text})")
            phrases[-1] = last.joined(word)
        elif gap > _COLUMN_GAP or (gap > 0.1 and _separates_figures(last, word, gap, len(phrases) > 1)):
            phrases.append(word)
        else:
            phrases[-1] = last.joined(word)
    return phrases


def _typed_space(before: TextSpan, word: TextSpan) -> bool:
    """Say whether the gap between two words is one character wide.

    In a font of fixed width, as of program code, one space is as wide as the gap between two columns.
    """
    gap = word.left - before.right
    return all(abs((span.right - span.left) / len(span.text) - gap) < 0.03 * gap for span in (before, word))


def _separates_figures(last: TextSpan, word: TextSpan, gap: float, in_columns: bool) -> bool:
    """Say whether a narrow gap ends a cell: it is between two figures, or before the next one's currency sign."""
    if in_columns and _OPENS.match(word.text) and word.text[0] != "(":
        return is_figure_span(last)
    return gap > _FIGURE_GAP and is_figure_span(last) and is_figure_span(word)
