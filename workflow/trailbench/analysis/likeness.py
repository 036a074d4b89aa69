"""Which lines of a text bear on a question and its answer, by the words that they share."""

import re
from functools import lru_cache

from trailbench.records.gold import Question

# Matches a number such as "1,577.00", or a word of three letters or more.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|\w{3,}")
# Matches a line of text. A longer line counts as several.
_LINE = re.compile(r"[^\n]{1,300}")
# A word of the gold answer counts this many times as much as a word of the question.
ANSWER_WEIGHT = 5


@lru_cache(64)
def words_of(text: str) -> set[str]:
    """Return the words and numbers of a text, normalised so that 1,577 and 1577.00 are the same."""
    return {re.sub(r",|\.0+$", "", word) for word in _WORD.findall(text.casefold())}


def likeness(line: str, question: Question) -> int:
    """Score a line by the words that it shares with the question, and with the gold answer and any quotations."""
    question_words = words_of(question.question)
    gold_texts = [question.answer or "", *(quotation.text for quotation in question.quotations)]
    answer_words = words_of(" ".join(gold_texts)) - question_words
    words = words_of(line)
    return len(words & question_words) + ANSWER_WEIGHT * len(words & answer_words)


def best_line(text: str, question: Question) -> tuple[int, int] | None:
    """Return the start and end of the line that is most like the question, or None if no line is like it at all."""
    best_score = 0
    best_span = None
    for line in _LINE.finditer(text):
        score = likeness(line.group(), question)
        if score > best_score:
            best_score = score
            best_span = line.span()
    return best_span
