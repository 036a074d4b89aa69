"""Telling a plain refusal from a caveat that comes with an answer."""

import re

from trailbench.judging.rules.figures import find_figures
from trailbench.judging.rules.words import Words, tokens

# In an answer of up to this many words, even a comma may set an answer apart from a caveat.
SHORT = 14
# A refusal that explains itself has at least this many clauses.
EXPLAINED = 4
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[a-z]\.)(?<!\bvs\.)(?<!\bmio\.)(?<!\bmrd\.) |\n")
_NUMBERING = re.compile(r"^\d{1,2}[.)] (?=[^\W\d]{2})", re.MULTILINE)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(_NUMBERING.sub("", text) if "\n" in text else text)


def clauses(text: str, words: Words) -> list[str]:
    parted = words["turn"].sub(";", text)
    return [one.strip(" ,.") for sentence in sentences(parted) for one in sentence.split(";") if tokens(one)]


def refuses(text: str, question: str, words: Words) -> bool:
    if words.is_only(text, "bare_refusal"):
        return True
    if not words.has(text, "refusal"):
        return False
    parts = clauses(text, words)
    if len(tokens(text)) <= SHORT:
        parts = [one.strip() for part in parts for one in re.split(r"[,:(—]| - ", part) if tokens(one)]
    if _has_new_figure(text, question, words) or any(_is_guess(part, words) for part in parts):
        return False
    empty = [words.has(part, "refusal") or (words.has(part, "aside") and not _states(part, words)) for part in parts]
    if all(empty):
        return True
    # A long refusal explains the method between saying that it cannot answer and saying where to look.
    return len(parts) >= EXPLAINED and empty[0] and empty[-1] and not _turns_to_answer(text, words)


def _states(part: str, words: Words) -> bool:
    """Whether a statement follows a preamble, as in "based on the notes, it is Porto"."""
    preamble, _, rest = part.partition(", ")
    return (
        bool(rest)
        and not words.has(rest, "aside")
        and bool(words["aside"].match(preamble))
        and words.has(preamble, "source")
    )


def _is_guess(part: str, words: Words) -> bool:
    return (
        words.has(part, "guess")
        and not words.has(words["guess"].split(part)[-1], "refusal")
        and not words.has(part, "aside")
    )


def _turns_to_answer(text: str, words: Words) -> bool:
    turns = [one for one in sentences(text) if words["turn"].match(one) or words["conclusion"].match(one)]
    return any(not words.has(one, "refusal", "aside") for one in turns)


def _has_new_figure(text: str, question: str, words: Words) -> bool:
    asked = {figure.digits for figure in find_figures(question, words)}
    short = len(tokens(text)) <= 3 * SHORT
    return any(
        figure.digits not in asked and not figure.like_a_year and (short or not (figure.bare and figure.size <= 365))
        for figure in find_figures(text, words)
    )
