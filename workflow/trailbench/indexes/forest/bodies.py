"""The full-text index of a forest's bodies: whole words in order, whatever their case, accents and punctuation."""

import re
import sqlite3
from collections.abc import Iterable

from trailbench.text.folding import fold
from trailbench.text.terms import UNSPACED, mended_words

_TABLE = "CREATE VIRTUAL TABLE {schema}.bodies USING fts5(text, content='', columnsize=0, tokenize='unicode61')"
_CHARACTER = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
# 577 is not in 1,577, nor 15 in 15.7. This letter stands for either mark.
_IN_FIGURE, _MARK = re.compile(r"[.,](?<=\d[.,])(?=\d)"), "ʘ".lower()


def index_bodies(database: sqlite3.Connection, texts: Iterable[tuple[int, str]], schema: str = "main") -> None:
    database.execute(_TABLE.format(schema=schema))
    add_bodies(database, texts)
    database.execute("INSERT INTO bodies (bodies) VALUES ('optimize')")


def add_bodies(database: sqlite3.Connection, texts: Iterable[tuple[int, str]]) -> None:
    database.executemany("INSERT INTO bodies (rowid, text) VALUES (?,?)", ((n, _indexed(text)) for n, text in texts))


def _indexed(text: str) -> str:
    folded = fold(text)
    spaced = folded if folded.isascii() else _CHARACTER.sub(r" \g<0> ", folded)
    # A word that matches nothing keeps the mended words from making a phrase.
    return f" {_MARK} ".join([_IN_FIGURE.sub(_MARK, spaced), *mended_words(text.lower())])


class Phrase:
    """Its last word may be in the plural."""

    def __init__(self, text: str) -> None:
        self._words = _WORD.findall(_IN_FIGURE.sub(_MARK, fold(text)))
        self._endings = _with_plurals(self._words[-1]) if self._words else []
        self.query = " OR ".join(f'"{" ".join([*self._words[:-1], last])}"' for last in self._endings)

    def place(self, text: str) -> int:
        """In a text that matches."""
        words = [*map(_printed, self._words[:-1]), f"(?:{'|'.join(map(_printed, self._endings))})"]
        edge = rf"[^\W_{UNSPACED}]"
        found = re.search(rf"(?<!{edge})(?<!\d[.,])" + r"[\W_]*".join(words) + rf"(?!{edge}|[.,]\d)", fold(text))
        return found.start() if found else 0


def _with_plurals(word: str) -> list[str]:
    if re.search("(s|x|z|ch|sh)$", word):
        return [word, f"{word}es", f"{word}s"]
    if re.search("[^aeou]y$", word):
        return [word, f"{word[:-1]}ies"]
    return [word, f"{word}s"] if "a" <= word[-1] <= "z" else [word]


def _printed(word: str) -> str:
    """An expression for it, which a hyphen may break."""
    return r"(?:- ?)?".join(map(re.escape, word)).replace(_MARK, "[.,]")
