"""From text to the terms that searches compare."""

import re
import unicodedata
from functools import cache

import Stemmer

from trailbench.text.folding import fold
from trailbench.text.languages import Language

# Letters and figures are separate terms, so that "Q3" meets "Q 3", and a figure keeps its commas.
_TERM = re.compile(r"[^\W\d_]{2,}|\d+(?:[.,]\d+)*")


def terms(texts: list[str], language: Language = "english") -> list[list[str]]:
    stop = stopwords(language)
    split = [_TERM.findall(_composed(text)) for text in texts]
    distinct = list(set().union(*split) - stop)
    # A stemmer must not be shared between threads, and its own cache only slows it down.
    stems = dict(zip(distinct, _bare(Stemmer.Stemmer(language, 0).stemWords(distinct), language), strict=True))
    return [list(filter(None, map(stems.get, each))) for each in split]


def words(text: str) -> list[str]:
    """As SQLite's full-text search splits them, which a forest's passports are indexed by."""
    return re.findall(r"[^\W_]+", _composed(text))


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
    return unicodedata.normalize("NFC", text.lower())


def _bare(stems: list[str], language: Language) -> list[str]:
    """Accents go after stemming, whose rules need them. People often leave them out of a question."""
    return stems if language == "english" else list(map(fold, stems))
