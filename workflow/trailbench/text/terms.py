"""From text to the terms that searches compare."""

import re
import unicodedata
from functools import cache
from itertools import pairwise
from operator import add

import Stemmer

from trailbench.text.folding import fold
from trailbench.text.languages import Language
from trailbench.text.numbers import SUPERSCRIPTS

# Scripts that put no spaces between words, or none before their endings: Thai, kana, Han and Hangul.
UNSPACED = "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0002fa1f"
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# Letters and figures are separate terms, so that "Q3" meets "Q 3", and a figure keeps its commas.
_TERM = re.compile(r"[^\W\d_]{2,}|\d+(?:[.,]\d+)*|(?<!\w['’])[^\W\d_](?!['’](?!s\b)\w)")
_HYPHENATED = re.compile(r"-(?<=[^\W\d_]{2}-)(?:[ \t]*\n[ \t]*)?([^\W\d_]{2,})")
_SOFT_HYPHEN = re.compile(r"\xad(?:[ \t]*\n[ \t]*)?")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_RAISED = re.compile(f"[{SUPERSCRIPTS}]+")


def terms(texts: list[str], language: Language = "english") -> list[list[str]]:
    stop = stopwords(language)
    split = [_split(_composed(text), stop) for text in texts]
    distinct = list(set().union(*split) - stop)
    # A stemmer must not be shared between threads, and its own cache only slows it down.
    stems = dict(zip(distinct, _bare(Stemmer.Stemmer(language, 0).stemWords(distinct), language), strict=True))
    return [list(filter(None, map(stems.get, each))) for each in split]


def _split(text: str, stop: frozenset[str]) -> list[str]:
    """A lone letter says little, so it also joins its neighbour, as in "Class A" and "Q2"."""
    found = _TERM.findall(_in_pairs(text))
    lettered = [f"{a} {b}" for a, b in pairwise(found) if _is_label(a, b) and a not in stop]
    return found + lettered + mended_words(text)


def _is_label(first: str, second: str) -> bool:
    return len(second) == 1 and ("a" <= second <= "z" or (len(first) == 1 and first.isalpha()))


def mended_words(text: str) -> list[str]:
    """Each hyphenated word as one, since its hyphen may be only that of a line's end."""
    return [
        before[0] + after[1]
        for after in _HYPHENATED.finditer(text)
        if (before := _LAST_WORD.search(text, max(0, after.start() - 20), after.start()))
    ]


def _in_pairs(text: str) -> str:
    """Where no spaces show the words, each character and each pair of them stands for one."""
    if text.isascii():
        return text
    return _UNSPACED_RUN.sub(lambda run: f" {' '.join([*run[0], *map(add, run[0], run[0][1:])])} ", text)


def words(text: str) -> list[str]:
    """As SQLite's full-text search splits them, which a forest's passports are indexed by."""
    return re.findall(r"[^\W_]+", _in_pairs(_composed(text)))


def stemmed(text: str, language: Language) -> str:
    """Every word's stem, for an index that has no stemmer of its own for the language."""
    return " ".join(Stemmer.Stemmer(language).stemWords(words(text)))


@cache
def stopwords(language: Language, *, many: bool = False) -> frozenset[str]:
    """English has a short list and a long one."""
    from bm25s import stopwords as lists  # it brings SciPy, which building a forest has no use for

    name = language.upper() if language != "english" else "EN_PLUS" if many else "EN"
    return frozenset(getattr(lists, f"STOPWORDS_{name}"))


def _composed(text: str) -> str:
    """Full-width forms become the usual ones, but a raised digit must not join a figure."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub(r" \g<0> ", _SOFT_HYPHEN.sub("", text))).replace("‐", "-")
    return text.lower()


def _bare(stems: list[str], language: Language) -> list[str]:
    """Accents go after stemming, whose rules need them. People often leave them out of a question."""
    return stems if language == "english" else list(map(fold, stems))
