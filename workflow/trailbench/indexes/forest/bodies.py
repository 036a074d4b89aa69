"""The full-text index of a forest's bodies: whole words in order, whatever their case, accents and punctuation."""

import re
import sqlite3
from collections.abc import Iterable

from trailbench.text.folding import fold
from trailbench.text.terms import UNSPACED, mended_words

_TABLE = "CREATE VIRTUAL TABLE {schema}.bodies USING fts5(text, content='', columnsize=0, tokenize='unicode61')"
_CHARACTER = re.compile(f"[{UNSPACED}]")
# One character of a script that has no spaces, or a run of other letters and digits.
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
# 577 is not in 1,577, nor 15 in 15.7. So a point or comma between digits is indexed as a letter that no text uses.
_IN_FIGURE = re.compile(r"[.,](?<=\d[.,])(?=\d)")
_MARK = "ʘ".lower()


def index_bodies(database: sqlite3.Connection, texts: Iterable[tuple[int, str]], schema: str = "main") -> None:
    """Create the full-text index, and fill it from pairs of a row's id and its text."""
    database.execute(_TABLE.format(schema=schema))
    add_bodies(database, texts)
    database.execute("INSERT INTO bodies (bodies) VALUES ('optimize')")


def add_bodies(database: sqlite3.Connection, texts: Iterable[tuple[int, str]]) -> None:
    """Add pairs of a row's id and its text to the full-text index."""
    rows = ((row, _indexed(text)) for row, text in texts)
    database.executemany("INSERT INTO bodies (rowid, text) VALUES (?,?)", rows)


def _indexed(text: str) -> str:
    """Return the text as the index holds it: folded, and followed by the words that hyphens had broken."""
    folded = fold(text)
    spaced = folded if folded.isascii() else _CHARACTER.sub(r" \g<0> ", folded)
    # A word that matches nothing keeps the mended words from making a phrase.
    return f" {_MARK} ".join([_IN_FIGURE.sub(_MARK, spaced), *mended_words(text.lower())])


class Phrase:
    """Words to look for in order. The last one also matches in the plural."""

    def __init__(self, text: str) -> None:
        words = _WORD.findall(_IN_FIGURE.sub(_MARK, fold(text)))
        self._leading = words[:-1]
        self._endings = _with_plurals(words[-1]) if words else []
        forms = [" ".join([*self._leading, ending]) for ending in self._endings]
        self.query = " OR ".join(f'"{form}"' for form in forms)
        """The phrase as a query for FTS5, or "" if it has no words."""

    def offset_in(self, text: str) -> int:
        """Return where the phrase starts in a text that the query matched, or 0 if that cannot be told."""
        leading = [_word_pattern(word) for word in self._leading]
        endings = "|".join(_word_pattern(ending) for ending in self._endings)
        words = r"[\W_]*".join([*leading, f"(?:{endings})"])
        # The phrase may neither start nor end inside a word or a figure.
        letter = rf"[^\W_{UNSPACED}]"
        match = re.search(rf"(?<!{letter})(?<!\d[.,]){words}(?!{letter}|[.,]\d)", fold(text))
        return match.start() if match else 0


def _with_plurals(word: str) -> list[str]:
    """Return the word, and the plurals that English might give it."""
    if re.search("(s|x|z|ch|sh)$", word):
        return [word, f"{word}es", f"{word}s"]
    if re.search("[^aeou]y$", word):
        return [word, f"{word[:-1]}ies"]
    if "a" <= word[-1] <= "z":
        return [word, f"{word}s"]
    return [word]


def _word_pattern(word: str) -> str:
    """Return a regular expression for the word as it may be printed, where a hyphen may break it."""
    characters = [re.escape(character) for character in word]
    return r"(?:- ?)?".join(characters).replace(_MARK, "[.,]")
