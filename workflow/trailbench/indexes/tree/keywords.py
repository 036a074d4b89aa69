"""Find the words that set some pages apart from the rest of their document."""

import math
import re
from collections import Counter
from itertools import chain, pairwise

# Matches a word such as "R&D" or "long-term", a punctuation mark, or else any run of letters and digits.
_WORD = re.compile(r"[^\W\d_][\w&'’-]{2,}|[^\s\w]|\w+")
# A word on more of the pages than this is grammar, or the subject of the whole document.
COMMON = 0.35
PHRASE_WEIGHT = 1.5


class Keywords:
    """The terms on each page of a document: its rare words, and pairs of neighbouring rare words."""

    def __init__(self, pages: list[str]) -> None:
        page_words = [_WORD.findall(page.lower()) for page in pages]
        most_pages = max(2, COMMON * len(pages))
        rare = {
            word
            for word, page_count in _page_counts(page_words).items()
            if page_count <= most_pages and len(word) > 2 and word[0].isalpha()
        }
        self._terms: list[list[str]] = []
        for words in page_words:
            rare_words = [word for word in words if word in rare]
            phrases = [f"{left} {right}" for left, right in pairwise(words) if left in rare and right in rare]
            self._terms.append(rare_words + phrases)
        self._page_counts = _page_counts(self._terms)

    def of(self, first: int, last: int, count: int, already_said: str = "") -> list[str]:
        """Return up to `count` keywords of pages `first` to `last`, ranked by TF-IDF with a phrase before its words.

        No keyword repeats a word of another, or of `already_said`.
        """
        counts = Counter(chain.from_iterable(self._terms[first - 1 : last]))

        def weight(term: str) -> float:
            tf_idf = math.sqrt(counts[term]) * math.log(len(self._terms) / self._page_counts[term])
            return tf_idf * PHRASE_WEIGHT if " " in term else tf_idf

        repeated = [term for term, times in counts.items() if times > 1]
        chosen: list[str] = []
        used_words = set(_WORD.findall(already_said.lower()))
        for term in sorted(repeated, key=weight, reverse=True):
            if len(chosen) == count or weight(term) <= 0:
                break
            if used_words.isdisjoint(term.split()):
                chosen.append(term)
                used_words.update(term.split())
        return chosen


def _page_counts(pages: list[list[str]]) -> Counter[str]:
    """Count the pages that each term is on."""
    return Counter(chain.from_iterable(set(terms) for terms in pages))
