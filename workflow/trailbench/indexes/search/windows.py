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
    unit_texts = [unit.group() for unit in units]
    question_terms, *terms_by_unit = terms([question, *unit_texts], language)
    asked = set(question_terms)
    matches = [asked.intersection(unit_terms) for unit_terms in terms_by_unit]
    sizes = [count_tokens(text) + 1 for text in unit_texts]
    scores = _window_scores(matches, sizes, tokens)

    best_score = max(scores, default=0.0)
    start = 0
    if scores and scores[0] < best_score:
        # Of equally good windows the middle one is taken, so that the matches have text on both sides of them.
        first = last = scores.index(best_score)
        while last + 1 < len(scores) and scores[last + 1] == best_score and sum(sizes[last:]) > tokens:
            last += 1
        start = units[(first + last) // 2].start()
    return Passage(passage.document, passage.page, clip(passage.text[start:], tokens), passage.start + start)


def _window_scores(matches: list[set[str]], sizes: list[int], tokens: int) -> list[float]:
    """Score the window that starts at each unit, given each unit's size and the question's terms that it has."""
    units_with_term = Counter(term for matched in matches for term in matched)
    weights = {term: math.log(1 + len(matches) / count) for term, count in units_with_term.items()}
    scores = []
    for first in range(len(matches)):
        in_window: set[str] = set()
        room = tokens
        for unit in range(first, len(matches)):
            room -= sizes[unit]
            if room < 0 and unit > first:
                break
            in_window |= matches[unit]
        scores.append(sum(weights[term] for term in sorted(in_window)))
    return scores
