"""A passport's summary: at most 60 tokens that say what sets the node apart."""

import re

from trailbench.errors import Failure
from trailbench.indexes.forest.nodes import Draft
from trailbench.models.backends.interface import Message
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, record
from trailbench.resources import prompt
from trailbench.text.tokens import clip, count_tokens

SUMMARY_TOKENS = 60
ATTEMPTS = 3
MATERIAL_TOKENS = 1500
TITLE_TOKENS = 60
# A model is shown this much of a summary that it must write again.
REJECTED_TOKENS = 100
# A clipped summary ends at its last whole sentence, if that keeps more than this share of it.
LEAST_KEPT = 0.7
SCHEMA = record(summary=TEXT)
# An opening that says nothing, such as "This document describes".
_FILLER = re.compile(
    r"(?:in )?(?:this|the) (?:document|section|note|page|file|text|node|chapter)\b,? ?(?:briefly )?"
    r"(?:describes|discusses|contains|covers|provides|presents|explains|outlines|is about)\b:? ?",
    re.IGNORECASE,
)


def breach(summary: str) -> str | None:
    """Return how a summary breaks the contract, or None if it keeps it."""
    if not _has_words(summary):
        return "it is empty"
    if count_tokens(summary) > SUMMARY_TOKENS:
        return "it is too long"
    if _FILLER.match(summary):
        return "it opens with words that say nothing"
    return None


def extract(node: Draft) -> tuple[str, str]:
    """Return a summary that needs no model, and its origin: "author" if theirs keeps the contract, else "extract"."""
    given = node.front_matter.summary
    if not breach(given):
        return given, "author"
    text = _without_filler(given or node.material)
    summary = clip(text, SUMMARY_TOKENS)
    sentences, _, _ = summary.rpartition(". ")
    if summary != text and len(sentences) > LEAST_KEPT * len(summary):
        summary = f"{sentences}."
    if not _has_words(summary):
        summary = clip(node.passport.title, SUMMARY_TOKENS)
    return summary, "extract"


def write(node: Draft, chat: Chat, meter: Meter) -> str:
    """Ask a model for a summary. One that breaks the contract is asked for again, with the reason."""
    material = clip(f"{node.material}\n\n{node.body}", min(MATERIAL_TOKENS, chat.room // 2))
    messages: list[Message] = [
        {"role": "system", "content": prompt("forest_passport")},
        {"role": "user", "content": f"Title: {clip(node.passport.title, TITLE_TOKENS)}\n\n{material}"},
    ]
    for _ in range(ATTEMPTS):
        reply = chat.ask(messages, SCHEMA, meter)
        summary = " ".join(reply["summary"].split())
        reason = breach(summary)
        if not reason:
            return summary
        messages = [
            *messages,
            {"role": "assistant", "content": clip(summary, REJECTED_TOKENS)},
            {"role": "user", "content": prompt("forest_passport_again", reason=reason)},
        ]
    raise Failure("cut_off", f"after {ATTEMPTS} attempts, {reason}")


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _without_filler(text: str) -> str:
    """Remove every opening that says nothing from the start of the text."""
    while True:
        filler = _FILLER.match(text)
        if not filler:
            return text
        text = text[filler.end() :]
