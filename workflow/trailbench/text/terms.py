"""From text to the terms that searches compare."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from operator import add

import Stemmer

from trailbench.text.folding import fold
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import SUPERSCRIPTS
from trailbench.text.stemming import stem

# It rises whenever a text would get other terms, so that a stored index is not searched with the wrong ones.
TERMS_VERSION = 2
WORDS_IN_MEMORY = 1 << 17

# Scripts that put no spaces between words, or none before their endings: Thai, kana, Han and Hangul.
UNSPACED = "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0002fa1f"
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# Letters and figures are separate terms, so that "Q3" meets "Q 3", and a figure keeps its decimal mark.
# A short name keeps the signs that tell it from another, as C++, C# and AA+ do.
_SIGNED = r"\b[a-z]{1,3}(?:\+\+(?![a-z])|[+#](?![\w+#]))"
_TERM = re.compile(_SIGNED + r"|[^\W\d_]{2,}|\d+(?:[.,]\d+)*|(?<!\w['’])[^\W\d_](?!['’](?!s\b)\w)")
# Two neighbouring parts of a code, such as 21-04, 10-K or AB-1234.
_CODE = re.compile(r"(?<!\d)(\d+)[-–/](?=(\d+|[a-z]{1,4}\b))|\b([a-z]{1,4})[-–/](?=(\d+))")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_THOUSANDS_WITH_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
# These may as well be several figures, as in a row of a table.
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[ '’]\d{3})+(?!\d)")
_HYPHENATED = re.compile(r"-(?<=[^\W\d_]{2}-)(?:[ \t]*\n[ \t]*)?([^\W\d_]{2,})")
_SOFT_HYPHEN = re.compile(r"\xad(?:[ \t]*\n[ \t]*)?")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_RAISED = re.compile(f"[{SUPERSCRIPTS}]+")


def terms(texts: list[str], language: Language = "english") -> list[list[str]]:
    """Return the terms of each text: its stemmed words, without stop words, and then its labels and codes."""
    stop = _bare_stopwords(language)
    term_of = _term_finder(language)
    return [list(filter(None, map(term_of, _split(_composed(text), stop)))) for text in texts]


def word_terms(text: str, language: Language) -> list[str]:
    """Return only the terms of the text's words, in their order. That is quicker, and is all that phrases need."""
    return list(filter(None, map(_term_finder(language), _TERM.findall(_in_pairs(_composed(text))))))


@cache
def _term_finder(language: Language) -> Callable[[str], str]:
    """Return a function from a word to its term, which is empty for a stop word. It remembers the recent words."""

    @lru_cache(WORDS_IN_MEMORY)
    def term_of(word: str) -> str:
        if fold(word) in _bare_stopwords(language):
            return ""
        return stem(_without_thousands_marks(word, language), language)

    return term_of


def _split(text: str, stop: frozenset[str]) -> list[str]:
    """A lone letter says little, so it also joins its neighbour, as in "Class A" and "Q2"."""
    found = _TERM.findall(_in_pairs(text))
    lettered = [f"{a} {b}" for a, b in pairwise(found) if _is_label(a, b) and a not in stop]
    codes = ["-".join(filter(None, parts)) for parts in _CODE.findall(text)]
    figures = [re.sub(r"\D", "", figure) for figure in _SPACED_THOUSANDS.findall(text)]
    return found + lettered + codes + figures + mended_words(text)


def _without_thousands_marks(word: str, language: Language) -> str:
    if not word[0].isdigit():
        return word
    if has_decimal_comma(language) and _THOUSANDS_WITH_POINTS.fullmatch(word):
        return word.replace(".", "")
    could_be_decimal = has_decimal_comma(language) and word.count(",") == 1 and "." not in word
    return word.replace(",", "") if _THOUSANDS.fullmatch(word) and not could_be_decimal else word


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


@cache
def _bare_stopwords(language: Language) -> frozenset[str]:
    return frozenset(map(fold, stopwords(language)))


def _composed(text: str) -> str:
    """Full-width forms become the usual ones, but a raised digit must not join a figure."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub(r" \g<0> ", _SOFT_HYPHEN.sub("", text))).replace("‐", "-")
    return text.lower()
