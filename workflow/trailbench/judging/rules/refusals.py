"""Telling a plain refusal from a caveat that comes with an answer."""

import re

from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import RuleVocabulary, tokens

# In an answer of up to this many words, even a comma may set an answer apart from a caveat.
SHORT = 14
# From this many words, a refusal may explain a method, and a small whole number is taken for part of a formula.
LONG = 40
LARGEST_FORMULA_NUMBER = 365
# In a long answer, a guess counts only up to this many clauses after the first that refuses.
CLAUSES_AFTER_REFUSAL = 2
# A line break, or the space after a sentence, but not after an initial or an abbreviation such as "vs.".
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[a-z]\.)(?<!\bvs\.)(?<!\bmio\.)(?<!\bmrd\.) |\n")
# The number of a list's item: "1. " or "2) ".
_NUMBERING = re.compile(r"^\d{1,2}[.)] (?=[^\W\d]{2})", re.MULTILINE)


def sentences(text: str) -> list[str]:
    """Split a text into sentences, without the numbers of a list's items."""
    if "\n" in text:
        text = _NUMBERING.sub("", text)
    return _SENTENCE_END.split(text)


def refuses(text: str, question: str, words: RuleVocabulary, *, wants_figure: bool = False) -> bool:
    """Say whether a text declines to answer, and offers no answer or guess beside that.

    `wants_figure` says that the gold answer is a figure, so that a long refusal with no new figure cannot hide one.
    """
    if words.is_only(text, "bare_refusal"):
        return True
    if not words.has(text, "refusal") or _has_new_figure(text, question, words):
        return False
    length = len(tokens(text))
    is_long = length >= LONG
    if is_long and wants_figure:
        return True

    clauses = _clauses(text, words)
    if length <= SHORT:
        clauses = _split_at_punctuation(clauses)
    first_refusal = next((index for index, clause in enumerate(clauses) if words.has(clause, "refusal")), len(clauses))
    opening = clauses[: first_refusal + 1 + CLAUSES_AFTER_REFUSAL] if is_long else clauses
    if any(_is_guess(clause, words) for clause in opening):
        return False
    says_nothing = [_says_nothing(clause, words) for clause in clauses]
    if all(says_nothing):
        return True
    if not is_long:
        return False
    # A long refusal says at once that it cannot answer, explains the method, and says where to look.
    refuses_at_once = all(says_nothing[:first_refusal])
    refuses_again = any(says_nothing[first_refusal + 1 :])
    return refuses_at_once and refuses_again and not _turns_to_answer(text, words)


def _clauses(text: str, words: RuleVocabulary) -> list[str]:
    """Split a text at the ends of sentences, at semicolons, and at words such as "but"."""
    clauses = []
    for sentence in sentences(words["turn"].sub(";", text)):
        clauses += [clause.strip(" ,.") for clause in sentence.split(";") if tokens(clause)]
    return clauses


def _split_at_punctuation(clauses: list[str]) -> list[str]:
    """Split clauses further, at commas, colons, brackets and dashes."""
    pieces = []
    for clause in clauses:
        pieces += [piece.strip() for piece in re.split(r"[,:(—]| - ", clause) if tokens(piece)]
    return pieces


def _says_nothing(clause: str, words: RuleVocabulary) -> bool:
    """Say whether a clause is only a refusal, an aside or a preamble."""
    if words.has(clause, "refusal", "aside"):
        return True
    # A preamble says nothing by itself, but "based on the notes, it is Porto" does.
    return words.has(clause, "preamble") and "," not in clause


def _is_guess(clause: str, words: RuleVocabulary) -> bool:
    """Say whether a clause guesses at the answer. A word of doubt before a refusal, or in an aside, is no guess."""
    guess = words["guess"].search(clause)
    if guess is None:
        return False
    return not words.has(clause[guess.end() :], "refusal") and not words.has(clause, "aside")


def _turns_to_answer(text: str, words: RuleVocabulary) -> bool:
    """Say whether a sentence starts with a word such as "however" or "therefore", and goes on to say something."""
    for sentence in sentences(text):
        turns = words["turn"].match(sentence) or words["conclusion"].match(sentence)
        if turns and not words.has(sentence, "refusal", "aside"):
            return True
    return False


def _has_new_figure(text: str, question: str, words: RuleVocabulary) -> bool:
    """Say whether a text has a figure that is not from the question, not a year and not part of a formula."""
    asked = {figure.digits for figure in find_figures(question, words)}
    is_long = len(tokens(text)) >= LONG
    for figure in find_figures(text, words):
        if figure.digits in asked or figure.like_a_year:
            continue
        if is_long and _is_part_of_method(figure, text):
            continue
        return True
    return False


def _is_part_of_method(figure: Figure, text: str) -> bool:
    """Say whether a figure is a small whole number that numbers a step, or stands beside an operator as in "x 100"."""
    if not figure.digits.isdigit() or figure.size > LARGEST_FORMULA_NUMBER:
        return False
    before = text[max(0, figure.start - 4) : figure.start]
    after = text[figure.end : figure.end + 3]
    starts_line = figure.start == 0 or before.endswith("\n")
    if starts_line and after.startswith((". ", ") ")):
        return True
    follows_operator = re.search(r"(?:[/*×÷]|\b(?:x|by)) ?$", before)
    precedes_operator = re.match(r" ?[*×]| x ", after)
    return bool(follows_operator or precedes_operator)
