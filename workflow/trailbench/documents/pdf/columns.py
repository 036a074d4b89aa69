"""Puts columns of prose in reading order, where they were drawn or recognised row by row."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from trailbench.documents.pdf.layer import HYPHENS, Layer, Word

# As a share of a line's height. A space is a quarter of one.
NARROWEST_GUTTER = 0.8
WIDE_GAP = 3
# In points. A gutter is taken to lie this far left of a column's edge.
EDGE_MARGIN = 2
FEWEST_LINES = 3
LONGEST_LINE = 200
SHORTEST_LINE_BYTES = 18
_LINE = re.compile(rf"[^\r\n{HYPHENS}]+")


def may_have_columns(layer: Layer) -> bool:
    """Say whether a page may have columns that were drawn row by row.

    Measuring every word would double the time, so this looks at a few lines of prose, and at what follows them.
    """
    running = [line for line in _LINE.finditer(layer.text) if _runs_on(line[0]) or len(line[0]) > LONGEST_LINE]
    step = 1 + len(running) // 3
    for line in running[::step]:
        words = layer.words(line.start(), line.end())
        has_gutter = any(_is_gutter(before, after) for before, after in pairwise(words))
        if has_gutter and sum(_is_prose(piece.text) for piece in join_words(words)) > 1:
            return True
        # Look for the line of a right column, and after it one that lies wholly to its left.
        following = _LINE.search(layer.text, line.end())
        if following and words and _runs_on(following[0]):
            _, _, right, _ = layer.box(following.end() - 1)
            if right < words[0].left:
                return True
    return False


def join_words(words: list[Word]) -> list[Word]:
    """Join each line's words into pieces, which end at wide gaps."""
    pieces: list[Word] = []
    for word in words:
        if pieces and word.line == pieces[-1].line and not _is_gutter(pieces[-1], word):
            pieces[-1] = replace(pieces[-1], text=f"{pieces[-1].text} {word.text}", right=word.right)
        else:
            pieces.append(word)
    return pieces


def in_reading_order(pieces: list[Word]) -> str:
    """Return the text of a page's pieces, with one column of prose after another.

    The rows of a table stay rows, since its cells do not run on as prose does.
    """
    edges = {round(piece.left) for piece in pieces if _runs_on(piece.text)}
    for edge in sorted(edges):
        pieces = _reorder_around(pieces, edge - EDGE_MARGIN)
    texts = []
    for piece, following in pairwise([*pieces, *pieces[:1]]):
        texts.append(piece.text)
        if piece.text[-1] not in HYPHENS:
            texts.append(" " if following.line == piece.line else "\n")
    # A word that a hyphen breaks over two lines is written as PDFium would write it.
    return re.sub(r"(?<=[^\W\d_])-\n(?=[a-z])", HYPHENS[0], "".join(texts))


def _reorder_around(pieces: list[Word], gutter: float) -> list[Word]:
    """Reorder each run of pieces that leaves a gutter clear. A piece that crosses the gutter stays where it is."""
    ordered: list[Word] = []
    for crosses, group in groupby(pieces, key=lambda piece: piece.left < gutter < piece.right):
        run = list(group)
        ordered += run if crosses else _left_then_right(run, gutter)
    return ordered


def _left_then_right(run: list[Word], gutter: float) -> list[Word]:
    """Put what lies left of a gutter before what lies right of it, if prose goes back and forth across it."""
    prose_lines = [piece.line for piece in run if _is_prose(piece.text)]
    block = [piece for piece in run if prose_lines and prose_lines[0] <= piece.line <= prose_lines[-1] + 1]
    left = [piece for piece in block if piece.left < gutter]
    right = [piece for piece in block if piece.left >= gutter]
    crossings = sum((before.left >= gutter) != (after.left >= gutter) for before, after in pairwise(block))
    if crossings >= min(len(left), len(right)) and _is_column(left) and _is_column(right):
        start = run.index(block[0])
        return [*run[:start], *left, *right, *run[start + len(block) :]]

    # The columns may fill only a part of the page, above a stamp or a table.
    cuts = [index for index, (before, after) in enumerate(pairwise(run), 1) if _is_far_below(before, after)]
    if not cuts:
        return run
    ordered = []
    for start, end in pairwise([0, *cuts, len(run)]):
        ordered += _left_then_right(run[start:end], gutter)
    return ordered


def _is_column(pieces: list[Word]) -> bool:
    """Say whether most of the pieces are prose, and many of those begin in the middle of a sentence."""
    prose = [piece.text for piece in pieces if _is_prose(piece.text)]
    return len(prose) >= max(FEWEST_LINES, 0.6 * len(pieces)) and sum(map(_runs_on, prose)) >= 0.4 * len(prose)


def _is_gutter(before: Word, after: Word) -> bool:
    return after.left - before.right > NARROWEST_GUTTER * (before.bottom - before.top)


def _is_far_below(before: Word, after: Word) -> bool:
    return after.top - before.bottom > WIDE_GAP * (before.bottom - before.top)


def _is_prose(text: str) -> bool:
    """Say whether text is long enough for a line of prose, and mostly letters."""
    return len(text.encode(errors="replace")) >= SHORTEST_LINE_BYTES and 2 * sum(map(str.isalpha, text)) > len(text)


def _runs_on(text: str) -> bool:
    """Say whether text is prose that begins in the middle of a sentence."""
    return text[0].isalpha() and not text[0].isupper() and _is_prose(text)
