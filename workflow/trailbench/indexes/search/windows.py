"""The part of a passage to read, when there is no room for all of it."""

import math
import re
from collections import Counter

from trailbench.records.documents import Passage
from trailbench.text.languages import Language
from trailbench.text.terms import terms
from trailbench.text.tokens import clip, count_tokens

# A line, or a sentence within one.
_UNIT = re.compile(r"\S.*?(?:[.!?。](?=\s)|$)", re.MULTILINE)


def best_window(passage: Passage, question: str, tokens: int, language: Language) -> Passage:
    """Return the stretch of at most `tokens` that has most of the question's rarer terms, or else the beginning."""
    units = list(_UNIT.finditer(passage.text))
    asked, *of_units = map(set, terms([question, *(unit[0] for unit in units)], language))
    matches = [asked & each for each in of_units]
    holders = Counter(term for each in matches for term in each)
    weights = {term: math.log(1 + len(units) / count) for term, count in holders.items()}
    sizes = [count_tokens(unit[0]) + 1 for unit in units]

    def worth(first: int) -> float:
        found: set[str] = set()
        room = tokens
        for place in range(first, len(units)):
            room -= sizes[place]
            if room < 0 and place > first:
                break
            found |= matches[place]
        return sum(weights[term] for term in sorted(found))

    # Of equally good windows the middle one is taken, so that the matches have text on both sides of them.
    worths = [worth(first) for first in range(len(units))]
    most = max(worths, default=0.0)
    start = 0
    if worths and worths[0] < most:
        first = last = worths.index(most)
        while last + 1 < len(worths) and worths[last + 1] == most and sum(sizes[last:]) > tokens:
            last += 1
        start = units[(first + last) // 2].start()
    return Passage(passage.document, passage.page, clip(passage.text[start:], tokens), passage.start + start)
