"""Keeps the figures of an upright chart with their labels, which read line by line would lie far apart."""

from dataclasses import replace
from itertools import pairwise

from trailbench.documents.pdf.layer import Word
from trailbench.text.figures import YEAR, is_figure

LEAST_LABELS = 2
# A figure belongs to a label if their centres are within this share of the distance between labels.
REACH = 0.45


def label_columns(words: list[Word]) -> list[Word]:
    """Rewrite each label under a chart as "label: figures", and take those figures from where they stood."""
    rows = _rows(words)
    rewritten: dict[int, Word | None] = {}
    free_from = 0
    for number, row in enumerate(rows):
        if len(row) < LEAST_LABELS or any(is_figure(word.text) for word in row):
            continue
        # The chart reaches up to the last line that has words over its columns, such as a title or a table's row.
        reach = REACH * min(_centre(right) - _centre(left) for left, right in pairwise(row))
        start = number
        while start > free_from and not any(_is_label_over(word, row, reach) for word in rows[start - 1]):
            start -= 1
        above = [word for line in rows[start:number] for word in line if is_figure(word.text)]
        columns = [[word for word in above if abs(_centre(word) - _centre(label)) <= reach] for label in row]
        is_level = len({_row_of(column[0], rows) for column in columns if column}) == 1
        if sum(map(bool, columns)) < max(LEAST_LABELS, len(row) - 1) or (
            is_level and _is_table(rows[start:number], row)
        ):
            continue
        for label, column in zip(row, columns, strict=True):
            if column:
                figures = ", ".join(word.text for word in sorted(column, key=_centre))
                rewritten[id(label)] = replace(label, text=f"{label.text}: {figures};")
                rewritten |= dict.fromkeys(map(id, column))
        free_from = number + 1
    result = [rewritten.get(id(word), word) for word in words]
    return [word for word in result if word]


def _rows(words: list[Word]) -> list[list[Word]]:
    """Group words into lines, from the top down and each from the left."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        if rows and (word.top + word.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=_centre) for row in rows]


def _is_label_over(word: Word, labels: list[Word], reach: float) -> bool:
    """Say whether a word is no figure, and stands over some label."""
    is_words = not is_figure(word.text) and not YEAR.fullmatch(word.text)
    return is_words and word.right > _centre(labels[0]) - reach and word.left < _centre(labels[-1]) + reach


def _is_table(rows: list[list[Word]], labels: list[Word]) -> bool:
    """Say whether the lines above are a table's rows, with words beside figures, and the labels the next header."""
    return any(not is_figure(row[0].text) and len(row) >= len(labels) for row in rows)


def _row_of(word: Word, rows: list[list[Word]]) -> int:
    return next(number for number, row in enumerate(rows) if any(other is word for other in row))


def _centre(word: Word) -> float:
    return (word.left + word.right) / 2
