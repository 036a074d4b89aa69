"""Telling how far a question leans on the ones before it, and spelling it out, with no language model."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import yaml

from trailbench.resources import resource
from trailbench.text.figures import YEAR
from trailbench.text.folding import fold
from trailbench.text.languages import Language
from trailbench.text.terms import common_terms, stopwords, word_terms
from trailbench.text.tokens import clip

Dependence = Literal["fragment", "short", "refers", "whole"]
"""A `fragment` has no words to search for. One that `refers` back has a pronoun or begins with "and", and may also be
`short`. A `whole` question makes sense by itself."""

MOST_WORDS_OF_A_SHORT_ONE = 3
EARLIER_QUESTIONS = 3
EARLIER_TOKENS = 60


class _Patterns(NamedTuple):
    """One language's entry in resources/follow_ups.yaml."""

    continues: re.Pattern[str]
    refers: re.Pattern[str]
    compares: re.Pattern[str]


def dependence(question: str, language: Language) -> Dependence:
    """Say how far a question can be understood by itself."""
    words = re.findall(r"\w+", fold(question))
    plain = " ".join(words)
    patterns = _patterns(language)
    opening = patterns.continues.match(plain)
    rest = plain[opening.end() :].split() if opening else words
    common = _common_words(language)
    content = [word for word in rest if word not in common and not any(map(str.isdigit, word))]

    if not content:
        return "fragment"
    if opening or patterns.refers.search(plain):
        return "short" if len(content) <= MOST_WORDS_OF_A_SHORT_ONE else "refers"
    return "whole"


def content_terms(text: str, language: Language) -> set[str]:
    """Return the stems of a text's words, without the common ones."""
    return set(word_terms(text, language)) - common_terms(language)


def spelled_out(question: str, earlier: Sequence[str], language: Language) -> str:
    """Join a question to the user's last one, and that to those that it leans on. A later year replaces an earlier."""
    text = question
    for previous in reversed(earlier[-EARLIER_QUESTIONS:]):
        # Without its question mark, the earlier one is not taken for a second thing asked.
        context = clip(previous, EARLIER_TOKENS).replace("?", "").strip()
        year = YEAR.search(text)
        if year and not _patterns(language).compares.search(fold(question)):
            context = YEAR.sub(year[0], context)
        text = f"{context} {text}"
        if dependence(previous, language) == "whole":
            break
    return text


@cache
def _patterns(language: Language) -> _Patterns:
    words = yaml.safe_load(resource("follow_ups.yaml").read_bytes())[language]
    return _Patterns(**{name: re.compile(rf"\b(?:{pattern})\b") for name, pattern in words.items()})


@cache
def _common_words(language: Language) -> frozenset[str]:
    return frozenset(fold(word) for word in stopwords(language, many=True))
