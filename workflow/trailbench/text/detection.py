"""Noticing that a corpus is plainly not in the language that its config gives."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar, get_args

from trailbench.text.languages import Language
from trailbench.text.terms import stopwords

T = TypeVar("T")

SAMPLED_DOCUMENTS = 20
SAMPLED_CHARACTERS = 20_000
# Another language is named only if its stop words occur at least LEAST_STOP_WORDS times, and LEAST_RATIO times as often
# as those of the configured language.
LEAST_STOP_WORDS = 20
LEAST_RATIO = 3


def spread(documents: Sequence[T]) -> Sequence[T]:
    """Return a few documents, evenly spaced through a corpus."""
    step = max(1, len(documents) // SAMPLED_DOCUMENTS)
    return documents[::step][:SAMPLED_DOCUMENTS]


def language_warning(documents: Iterable[Sequence[str]], language: Language) -> str | None:
    """Say what to set if these documents, each a list of pages, are in another of our languages. Else return None."""
    words: Counter[str] = Counter()
    for pages in documents:
        sample = " ".join(pages)[:SAMPLED_CHARACTERS].lower()
        # Lone letters are stop words in several languages, and are also units, initials and labels.
        words.update(re.findall(r"[^\W\d_]{2,}", sample))

    def count(among: frozenset[str]) -> int:
        return sum(words[word] for word in among)

    likeliest: Language = max(get_args(Language), key=lambda candidate: count(stopwords(candidate, many=True)))
    likeliest_stopwords = stopwords(likeliest, many=True)
    configured_stopwords = stopwords(language, many=True)
    # Related languages share many stop words, and those tell nothing.
    for_likeliest = count(likeliest_stopwords - configured_stopwords)
    for_configured = count(configured_stopwords - likeliest_stopwords)
    if for_likeliest < max(LEAST_STOP_WORDS, LEAST_RATIO * for_configured):
        return None
    return (
        f"It reads as {likeliest.title()}, and is indexed as {language.title()}, which weakens every search. "
        f"Set `language: {likeliest}`."
    )
