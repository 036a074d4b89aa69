"""Splitting text into the terms that searches compare."""

import re
import runpy
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from operator import add
from pathlib import Path

import Stemmer

from trailbench.text.folding import fold
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import SUPERSCRIPTS
from trailbench.text.stemming import stem

# Raise this whenever a text would get other terms, so that a stored index is not searched with the wrong ones.
TERMS_VERSION = 2
WORDS_IN_MEMORY = 1 << 17

# Scripts that put no spaces between words, or none before their endings: Thai, kana, Han and Hangul.
UNSPACED = "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0002fa1f"
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# A short name keeps the signs that tell it from another, as C++, C# and AA+ do.
_SIGNED = r"\b[a-z]{1,3}(?:\+\+(?![a-z])|[+#](?![\w+#]))"
# A signed name, a word, a figure, or a lone letter that is no part of a contraction, as the t of "don't" is.
# Letters and figures are separate terms, so that "Q3" meets "Q 3", and a figure keeps its decimal mark.
_TERM = re.compile(_SIGNED + r"|[^\W\d_]{2,}|\d+(?:[.,]\d+)*|(?<!\w['’])[^\W\d_](?!['’](?!s\b)\w)")
# Two neighbouring parts of a code, such as 21-04, 10-K or AB-1234.
_CODE = re.compile(r"(?<!\d)(\d+)[-–/](?=(\d+|[a-z]{1,4}\b))|\b([a-z]{1,4})[-–/](?=(\d+))")
# 1,234.5 or 12,34,567.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
# 1.234,5.
_THOUSANDS_WITH_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
# 1 234 567 or 1'234. These may as well be several figures, as in a row of a table.
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[ '’]\d{3})+(?!\d)")
# A hyphen within a word and the letters after it, which may be on the next line: "-operate" in "co-operate".
_HYPHENATED = re.compile(r"-(?<=[^\W\d_]{2}-)(?:[ \t]*\n[ \t]*)?([^\W\d_]{2,})")
_SOFT_HYPHEN = re.compile(r"\xad(?:[ \t]*\n[ \t]*)?")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_SUPERSCRIPT_RUN = re.compile(f"[{SUPERSCRIPTS}]+")
_MAX_LETTERS_BEFORE_HYPHEN = 20


def terms(texts: list[str], language: Language = "english") -> list[list[str]]:
    """Return the terms of each text: its stemmed words, without stop words, and then its labels and codes."""
    stop_words = _folded_stopwords(language)
    return [_terms_of(_split(_normalised(text), stop_words), language) for text in texts]


def word_terms(text: str, language: Language) -> list[str]:
    """Return only the terms of the text's words, in their order. That is quicker, and is all that phrases need."""
    spaced = _with_bigrams(_normalised(text))
    return _terms_of(_TERM.findall(spaced), language)


def _terms_of(tokens: list[str], language: Language) -> list[str]:
    """Return each token's term, and leave out the stop words."""
    # This runs for every word of a corpus, and `map` and `filter` keep the loop in C.
    terms_or_empty = map(_term_finder(language), tokens)
    return list(filter(None, terms_or_empty))


@cache
def _term_finder(language: Language) -> Callable[[str], str]:
    """Return a function from a word to its term, which is empty for a stop word. It remembers the recent words."""

    @lru_cache(WORDS_IN_MEMORY)
    def term_of(word: str) -> str:
        if fold(word) in _folded_stopwords(language):
            return ""
        return stem(_without_thousands_separators(word, language), language)

    return term_of


def _split(text: str, stop_words: frozenset[str]) -> list[str]:
    """Return a text's words and figures, then its labels, codes, spaced figures and joined hyphenated words."""
    tokens = _TERM.findall(_with_bigrams(text))
    # A lone letter says little, so it also joins its neighbour, as in "Class A" and "Q2".
    labels = [
        f"{first} {second}"
        for first, second in pairwise(tokens)
        if _is_label(first, second) and first not in stop_words
    ]
    # Only two of a match's four groups are filled.
    codes = ["-".join(filter(None, groups)) for groups in _CODE.findall(text)]
    figures = [re.sub(r"\D", "", figure) for figure in _SPACED_THOUSANDS.findall(text)]
    return tokens + labels + codes + figures + mended_words(text)


def _without_thousands_separators(word: str, language: Language) -> str:
    """Remove a figure's thousands separators, so that 1,234 meets 1234. Other words are unchanged."""
    if not word[0].isdigit():
        return word
    if has_decimal_comma(language) and _THOUSANDS_WITH_POINTS.fullmatch(word):
        return word.replace(".", "")
    could_be_decimal = has_decimal_comma(language) and word.count(",") == 1 and "." not in word
    if _THOUSANDS.fullmatch(word) and not could_be_decimal:
        return word.replace(",", "")
    return word


def _is_label(first: str, second: str) -> bool:
    """Say whether two neighbouring tokens form a label, as "class a" and "q 2" do."""
    if len(second) != 1:
        return False
    return "a" <= second <= "z" or (len(first) == 1 and first.isalpha())


def mended_words(text: str) -> list[str]:
    """Return each hyphenated word without its hyphen, which may be there only because a line ended."""
    joined = []
    for second_half in _HYPHENATED.finditer(text):
        hyphen = second_half.start()
        first_half = _LAST_WORD.search(text, max(0, hyphen - _MAX_LETTERS_BEFORE_HYPHEN), hyphen)
        if first_half:
            joined.append(first_half.group() + second_half.group(1))
    return joined


def _with_bigrams(text: str) -> str:
    """Split text in a script that has no spaces, so that each character and each pair of them counts as a word."""
    if text.isascii():
        return text
    return _UNSPACED_RUN.sub(_characters_and_pairs, text)


def _characters_and_pairs(match: re.Match[str]) -> str:
    """Return the matched characters and then their bigrams, with spaces between and around them."""
    run = match.group()
    pairs = map(add, run, run[1:])
    return f" {' '.join([*run, *pairs])} "


def words(text: str) -> list[str]:
    """Split a text into words as SQLite's full-text search does, which indexes a forest's passports."""
    return re.findall(r"[^\W_]+", _with_bigrams(_normalised(text)))


def stemmed(text: str, language: Language) -> str:
    """Replace every word with its stem, for an index that has no stemmer of its own for the language."""
    return " ".join(Stemmer.Stemmer(language).stemWords(words(text)))


@cache
def stopwords(language: Language, *, many: bool = False) -> frozenset[str]:
    """Return the language's stop words. English has a short list and a long one, which `many` chooses."""
    # Importing bm25s would bring SciPy, which takes longer than a search.
    package = find_spec("bm25s")
    assert package is not None and package.origin is not None
    lists = runpy.run_path(str(Path(package.origin).with_name("stopwords.py")))

    if language != "english":
        name = language.upper()
    elif many:
        name = "EN_PLUS"
    else:
        name = "EN"
    return frozenset(lists[f"STOPWORDS_{name}"])


@cache
def _folded_stopwords(language: Language) -> frozenset[str]:
    return frozenset(map(fold, stopwords(language)))


def _normalised(text: str) -> str:
    """Return the text in lower case, without soft hyphens, and with the usual forms of full-width characters."""
    if not text.isascii():
        text = _SOFT_HYPHEN.sub("", text)
        # NFKC makes a superscript an ordinary digit, which must not join the figure before it.
        text = _SUPERSCRIPT_RUN.sub(r" \g<0> ", text)
        text = unicodedata.normalize("NFKC", text).replace("‐", "-")
    return text.lower()


@cache
def common_terms(language: Language) -> frozenset[str]:
    """Return the stems of the longer list of stop words."""
    return frozenset(word_terms(" ".join(stopwords(language, many=True)), language))
