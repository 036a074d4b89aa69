"""Columns of prose that were drawn, or recognised, row by row."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

from trailbench.documents.pdf.layer import HYPHENS, Layer, Word

# As a share of a line's height. A space is a quarter of one.
NARROWEST_GUTTER, WIDE_GAP = 0.8, 3
FEWEST_LINES = 3
LONGEST_LINE = 200
SHORTEST_LINE_BYTES = 18
_LINE = re.compile(rf"[^\r\n{HYPHENS}]+")


def may_have_columns(layer: Layer) -> bool:
    """Measuring every word would double the time, so this looks at a few lines of prose, and at what follows them."""
    running = [line for line in _LINE.finditer(layer.text) if _runs_on(line[0]) or len(line[0]) > LONGEST_LINE]
    for line in running[:: 1 + len(running) // 3]:
        words = layer.words(line.start(), line.end())
        if any(map(_is_gutter, words, words[1:])) and sum(_is_prose(each.text) for each in join_words(words)) > 1:
            return True
        # The line of a right column, and after it one that lies wholly to its left.
        after = _LINE.search(layer.text, line.end())
        if after and words and _runs_on(after[0]) and layer.place(after.end() - 1)[2] < words[0].left:
            return True
    return False


def join_words(words: list[Word]) -> list[Word]:
    """Each line's words, as far as a wide gap."""
    pieces: list[Word] = []
    for word in words:
        if pieces and word.line == pieces[-1].line and not _is_gutter(pieces[-1], word):
            pieces[-1] = replace(pieces[-1], text=f"{pieces[-1].text} {word.text}", right=word.right)
        else:
            pieces.append(word)
    return pieces


def in_reading_order(pieces: list[Word]) -> str:
    """The rows of a table stay rows, since its cells do not run on as prose does."""
    edges = Counter(round(piece.left) for piece in pieces if _runs_on(piece.text))
    for edge in sorted(edges):
        runs = groupby(pieces, key=lambda piece: piece.left < edge - 2 < piece.right)
        pieces = [piece for crosses, run in runs for piece in (run if crosses else _parted(list(run), edge - 2))]
    text = "".join(
        piece.text + ("" if piece.text[-1] in HYPHENS else " " if after.line == piece.line else "\n")
        for piece, after in pairwise([*pieces, *pieces[:1]])
    )
    return re.sub(r"(?<=[^\W\d_])-\n(?=[a-z])", HYPHENS[0], text)


def _parted(run: list[Word], gutter: float) -> list[Word]:
    """What lies left of the gutter, and then what lies right of it, if prose goes back and forth across it."""
    lines = [piece.line for piece in run if _is_prose(piece.text)]
    block = [piece for piece in run if lines and lines[0] <= piece.line <= lines[-1] + 1]
    sides = [[piece for piece in block if (piece.left >= gutter) == right] for right in (False, True)]
    crossings = sum((one.left >= gutter) != (other.left >= gutter) for one, other in pairwise(block))
    if crossings < min(map(len, sides)) or not all(map(_is_column, sides)):
        # The columns may fill only a part of the page, above a stamp or a table.
        cuts = [at for at, pair in enumerate(pairwise(run), 1) if _is_far_below(*pair)]
        parts = pairwise([0, *cuts, len(run)])
        return [piece for start, end in parts for piece in _parted(run[start:end], gutter)] if cuts else run
    start = run.index(block[0])
    return [*run[:start], *sides[0], *sides[1], *run[start + len(block) :]]


def _is_column(pieces: list[Word]) -> bool:
    prose = [piece.text for piece in pieces if _is_prose(piece.text)]
    return len(prose) >= max(FEWEST_LINES, 0.6 * len(pieces)) and sum(map(_runs_on, prose)) >= 0.4 * len(prose)


def _is_gutter(before: Word, after: Word) -> bool:
    return after.left - before.right > NARROWEST_GUTTER * (before.bottom - before.top)


def _is_far_below(before: Word, after: Word) -> bool:
    return after.top - before.bottom > WIDE_GAP * (before.bottom - before.top)


def _is_prose(text: str) -> bool:
    return len(text.encode(errors="replace")) >= SHORTEST_LINE_BYTES and 2 * sum(map(str.isalpha, text)) > len(text)


def _runs_on(text: str) -> bool:
    """It begins in the middle of a sentence."""
    return text[0].isalpha() and not text[0].isupper() and _is_prose(text)
