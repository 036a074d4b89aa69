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
SCHEMA = record(summary=TEXT)
_FILLER = re.compile(
    r"(?:in )?(?:this|the) (?:document|section|note|page|file|text|node|chapter)\b,? ?(?:briefly )?"
    r"(?:describes|discusses|contains|covers|provides|presents|explains|outlines|is about)\b:? ?",
    re.IGNORECASE,
)


def breach(summary: str) -> str | None:
    """How a summary breaks the contract, if it does."""
    if not any(map(str.isalnum, summary)):
        return "it is empty"
    if count_tokens(summary) > SUMMARY_TOKENS:
        return "it is too long"
    return "it opens with words that say nothing" if _FILLER.match(summary) else None


def extract(node: Draft) -> tuple[str, str]:
    """A summary that needs no model, and where it is from: the author, if theirs keeps the contract, or the text."""
    given = node.front_matter.summary
    if not breach(given):
        return given, "author"
    text = given or node.material
    while match := _FILLER.match(text):
        text = text[match.end() :]
    summary = clip(text, SUMMARY_TOKENS)
    sentences = summary.rpartition(". ")[0]
    summary = f"{sentences}." if summary != text and len(sentences) > 0.7 * len(summary) else summary
    return (summary if any(map(str.isalnum, summary)) else clip(node.passport.title, SUMMARY_TOKENS)), "extract"


def write(node: Draft, chat: Chat, meter: Meter) -> str:
    """A model's summary. One that breaks the contract is asked for again, with the reason."""
    material = clip(f"{node.material}\n\n{node.body}", min(MATERIAL_TOKENS, chat.room // 2))
    messages: list[Message] = [
        {"role": "system", "content": prompt("forest_passport")},
        {"role": "user", "content": f"Title: {clip(node.passport.title, 60)}\n\n{material}"},
    ]
    for _ in range(ATTEMPTS):
        summary = " ".join(chat.ask(messages, SCHEMA, meter)["summary"].split())
        if not (reason := breach(summary)):
            return summary
        messages = [
            *messages,
            {"role": "assistant", "content": clip(summary, 100)},
            {"role": "user", "content": prompt("forest_passport_again", reason=reason)},
        ]
    raise Failure("cut_off", f"after {ATTEMPTS} attempts, {reason}")
