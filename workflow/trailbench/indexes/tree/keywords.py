"""The words that set some pages apart from the rest of their document."""

import math
import re
from collections import Counter
from itertools import chain, pairwise

_WORD = re.compile(r"[^\W\d_][\w&'’-]{2,}|[^\s\w]|\w+")
# A word on more of the pages than this is grammar, or the subject of the whole document.
COMMON = 0.35


class Keywords:
    def __init__(self, pages: list[str]) -> None:
        words = [_WORD.findall(page.lower()) for page in pages]
        spread = Counter(chain.from_iterable(map(set, words)))
        most = max(2, COMMON * len(pages))
        rare = {word for word, count in spread.items() if count <= most and len(word) > 2 and word[0].isalpha()}
        self._terms = [
            [*filter(rare.__contains__, page), *map(" ".join, filter(rare.issuperset, pairwise(page)))]
            for page in words
        ]
        self._spread = Counter(chain.from_iterable(map(set, self._terms)))

    def of(self, first: int, last: int, count: int, beside: str = "") -> list[str]:
        """By TF-IDF, with a phrase before its words. None repeats a word of another, or of `beside`."""
        counts = Counter(chain.from_iterable(self._terms[first - 1 : last]))

        def weight(term: str) -> float:
            return math.sqrt(counts[term]) * math.log(len(self._terms) / self._spread[term]) * (1 + 0.5 * (" " in term))

        chosen, used = list[str](), set(_WORD.findall(beside.lower()))
        for term in sorted((term for term, times in counts.items() if times > 1), key=weight, reverse=True):
            if len(chosen) == count or weight(term) <= 0:
                break
            if used.isdisjoint(term.split()):
                chosen.append(term)
                used.update(term.split())
        return chosen
