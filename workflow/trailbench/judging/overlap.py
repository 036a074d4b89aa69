"""Grading a short answer with no model, by the words that it shares with the gold answer, as SQuAD's F1 does."""

import re

from trailbench.judging.rules.case import Ruling
from trailbench.judging.rules.parts import is_list, items
from trailbench.judging.rules.words import RuleVocabulary, normalise, words_of
from trailbench.text.figures import DIGITS
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.terms import stemmed, stopwords

LEAST_F1 = 0.5
# An answer that has all of the gold answer may have this many other words. More, and it may be a passage copied out.
MOST_EXTRA_WORDS = 6
_WORD = re.compile(rf"{DIGITS}|[^\W\d_]+")


def grade_by_overlap(question: str, gold: str, answer: str, language: Language) -> Ruling:
    """Decide what the rules left open. A synonym is taken for a wrong answer, so this suits short gold answers."""
    gold = normalise(gold)
    answer = normalise(answer)
    asked = _content(normalise(question), language)
    wanted = _content(gold, language)
    given = _content(answer, language)
    # Repeating the question earns nothing, unless the question names the answer among its choices.
    is_choice = wanted <= asked
    if not is_choice:
        wanted -= asked
        given -= asked
    if not wanted & given:
        return Ruling("incorrect", "The answer has no word of the gold answer.")
    if _hedges(answer, gold, words_of(language)):
        return Ruling("incorrect", "The answer denies something or offers a choice, and the gold answer does not.")
    if _has_figure(wanted - given):
        return Ruling("incorrect", "The answer lacks a figure of the gold answer.")
    listed = items(gold, words_of(language)) if is_list(gold) else gold.split(";")
    parts = [_content(part, language) & wanted for part in listed]
    if any(part and not part & given for part in parts):
        return Ruling("incorrect", "The answer leaves out a part.")

    extra = given - wanted
    has_other_figure = _has_figure(wanted) and _has_figure(extra)
    if wanted <= given and len(extra) <= MOST_EXTRA_WORDS and not has_other_figure:
        return Ruling("correct", "The answer has every word of the gold answer.")
    f1 = 2 * len(wanted & given) / (len(wanted) + len(given))
    is_right = f1 > LEAST_F1 and not has_other_figure
    return Ruling("correct" if is_right else "incorrect", f"The F1 of its words against the gold answer's is {f1:.2f}.")


def _content(text: str, language: Language) -> set[str]:
    """Return the stems of a text's words, without stop words, and its figures, without thousands separators."""
    separator = "." if has_decimal_comma(language) else ","
    words = _WORD.findall(text)
    stop = {normalise(word) for word in stopwords(language)}
    # A text of stop words alone keeps them all.
    kept = [word for word in words if word not in stop] or words
    return {word.replace(separator, "") if word[0].isdigit() else stemmed(word, language) for word in kept}


def _has_figure(words: set[str]) -> bool:
    return any(word[0].isdigit() for word in words)


def _hedges(answer: str, gold: str, words: RuleVocabulary) -> bool:
    """Say whether the answer has a negation or an "or" that the gold answer lacks."""
    return any(words.has(answer, kind) and not words.has(gold, kind) for kind in ("negation", "or"))
