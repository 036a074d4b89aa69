"""Cutting an answer into claims."""

import re
from dataclasses import dataclass

from trailbench.judging.rules.words import RuleVocabulary, normalise, tokens, words_of
from trailbench.text.figures import stated_figures
from trailbench.text.languages import Language
from trailbench.text.sentences import sentence_spans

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
