"""Cutting an answer into claims, and a passage into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from trailbench.judging.rules.words import RuleVocabulary, normalise, tokens, words_of
from trailbench.text.figures import stated_figures
from trailbench.text.languages import Language

# A line break, or the space after a sentence, but not after an initial or a short abbreviation such as "Mr." or "e.g.".
_BOUNDARY = re.compile(r"\s*\n\s*|(?<=[.!?])(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)(?<!\bvs\.)\s+(?![a-z])|(?<=[.!?] \d\.)\s+")
# What begins an item of a list or a heading: "1. ", "- " or "## ".
_ITEM = re.compile(r"(?:\d{1,2}[.)]|[-*•]|#{1,6})(?:\s+|$)")
# A reference such as "[1]" or "[report, page 5]", and Markdown's emphasis.
_MARKUP = re.compile(r" ?\[(?:[\d, ]+|[^\[\]\n]*\bp(?:ages?|p?\.) ?\d[^\[\]\n]*)\](?!\()|\*\*|`")
# A "yes" or "no" before the words that say the same: "Yes, you can."
_ASSENT = re.compile(r"(\w+)[,.!:] +(?=\S)")


@dataclass(frozen=True)
class Claim:
    """A sentence of an answer that states something, and where it stands in the answer."""

    text: str
    start: int
    end: int


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence or line that has a letter or a digit, without any list marker."""
    start = 0
    for boundary in [*_BOUNDARY.finditer(text), None]:
        end = boundary.start() if boundary else len(text.rstrip())
        item = _ITEM.match(text, start, end)
        is_whole_text = start == 0 and boundary is None and item is not None and item.end() == end
        if item and not is_whole_text:  # "12." is an answer, and no list
            start = item.end()
        if any(character.isalnum() for character in text[start:end]):
            yield start, end
        start = boundary.end() if boundary else end


def claims_of(answer: str, question: str, language: Language) -> list[Claim]:
    """Return an answer's sentences, without those that claim nothing: refusals, questions, lead-ins and courtesies."""
    words = words_of(language)
    claims = []
    for start, end in sentence_spans(answer):
        text = _MARKUP.sub("", answer[start:end]).strip()
        if answer.startswith("```", start):
            continue
        assent = _ASSENT.match(text)
        if assent and _is_yes_or_no(assent[1], words):
            text = text[assent.end() :]
        text = _without_refusal(text, words)
        if text and not _claims_nothing(text, question, language):
            claims.append(Claim(text, start, end))
    return claims


def _without_refusal(sentence: str, words: RuleVocabulary) -> str:
    """Return what a sentence goes on to say after a refusal, as in "I cannot tell, but it is 5", or all of it."""
    folded = sentence.lower()
    turn = words["turn"].search(folded, 1)
    if turn and words.has(normalise(sentence[: turn.start()]), "refusal"):
        return sentence[turn.end() :].strip(" ,")
    return sentence


def _claims_nothing(sentence: str, question: str, language: Language) -> bool:
    words = words_of(language)
    plain = normalise(sentence)
    if sentence.endswith("?") or _is_yes_or_no(plain, words) or words.is_only(plain, "bare_refusal"):
        return True
    asked = {figure.size for figure in stated_figures(question, language)}
    if any(figure.size not in asked for figure in stated_figures(sentence, language)):
        return False
    is_lead_in = sentence.endswith(":") and len(tokens(plain)) < 20
    is_interjection = sentence.endswith("!") and len(tokens(plain)) <= 2
    return is_lead_in or is_interjection or words.has(plain, "refusal", "courtesy")


def _is_yes_or_no(text: str, words: RuleVocabulary) -> bool:
    return words.is_only(normalise(text), "yes") or words.is_only(normalise(text), "no")
