"""Telling a plain refusal from a caveat that comes with an answer."""

import re

from trailbench.judging.rules.figures import find_figures
from trailbench.judging.rules.words import Words, tokens

# In an answer of up to this many words, even a comma may set an answer apart from a caveat.
SHORT = 14
# From this many words, a refusal may explain a method, and a small whole number is taken for part of a formula.
LONG = 40
FORMULA_NUMBER = 365
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[a-z]\.)(?<!\bvs\.)(?<!\bmio\.)(?<!\bmrd\.) |\n")
_NUMBERING = re.compile(r"^\d{1,2}[.)] (?=[^\W\d]{2})", re.MULTILINE)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(_NUMBERING.sub("", text) if "\n" in text else text)


def clauses(text: str, words: Words) -> list[str]:
    parted = words["turn"].sub(";", text)
    return [one.strip(" ,.") for sentence in sentences(parted) for one in sentence.split(";") if tokens(one)]


def refuses(text: str, question: str, words: Words, *, wants_figure: bool = False) -> bool:
    if words.is_only(text, "bare_refusal"):
        return True
    if not words.has(text, "refusal") or _has_new_figure(text, question, words):
        return False
    length, parts = len(tokens(text)), clauses(text, words)
    if length >= LONG and wants_figure:
        return True
    if length <= SHORT:
        parts = [one.strip() for part in parts for one in re.split(r"[,:(—]| - ", part) if tokens(one)]
    first = next((index for index, part in enumerate(parts) if words.has(part, "refusal")), len(parts))
    if any(_is_guess(part, words) for part in (parts if length < LONG else parts[: first + 3])):
        return False
    empty = [_is_empty(part, words) for part in parts]
    if all(empty):
        return True
    # A long refusal says at once that it cannot answer, explains the method, and says where to look.
    return length >= LONG and all(empty[:first]) and any(empty[first + 1 :]) and not _turns_to_answer(text, words)


def _is_empty(part: str, words: Words) -> bool:
    """A preamble says nothing by itself, but "based on the notes, it is Porto" does."""
    return words.has(part, "refusal", "aside") or (words.has(part, "preamble") and "," not in part)


def _is_guess(part: str, words: Words) -> bool:
    guess = words["guess"].search(part)
    return guess is not None and not words.has(part[guess.end() :], "refusal") and not words.has(part, "aside")


def _turns_to_answer(text: str, words: Words) -> bool:
    turns = (one for one in sentences(text) if words["turn"].match(one) or words["conclusion"].match(one))
    return any(not words.has(one, "refusal", "aside") for one in turns)


def _has_new_figure(text: str, question: str, words: Words) -> bool:
    asked = {figure.digits for figure in find_figures(question, words)}
    long = len(tokens(text)) >= LONG
    for figure in find_figures(text, words):
        in_formula = long and figure.digits.isdigit() and figure.size <= FORMULA_NUMBER
        if (
            figure.digits in asked
            or figure.like_a_year
            or (in_formula and _beside_operator(text, figure.start, figure.end))
        ):
            continue
        return True
    return False


def _beside_operator(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 4) : start], text[end : end + 3]
    numbering = (start == 0 or before.endswith("\n")) and after.startswith((". ", ") "))
    return numbering or bool(re.search(r"(?:[/*×÷]|\b(?:x|by)) ?$", before) or re.match(r" ?[*×]| x ", after))
