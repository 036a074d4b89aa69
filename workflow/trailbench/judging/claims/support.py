"""How far some passages support a claim: by rules and an entailment model, or by a chat model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from trailbench.judging.claims.evidence import Passages
from trailbench.judging.claims.splitting import Claim
from trailbench.judging.judge import question_fields
from trailbench.judging.scorer import ask, case_messages
from trailbench.models.backends.interface import prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import choice, record
from trailbench.models.verifier import Verifier
from trailbench.records.gold import Question
from trailbench.resources import prompt

# A claim with less support than this is marked.
SUPPORTED = 0.6
# An entailment model makes nothing of a bare name or figure.
FEWEST_WORDS = 4
CLAIMS_A_CALL = 10
SURELY = 0.9
# This lifts the middle of the scale, so that nine in ten answers that people call faithful score over 0.75.
SPREAD = 1.5


class Support(NamedTuple):
    """How far a claim is supported, from 0 to 1, and what is amiss if it is not."""

    value: float
    why: str


def by_entailment(claim: Claim, passages: Passages, verifier: Verifier, meter: Meter) -> Support:
    """Check a claim by rules, since entailment models are weak on figures, and then by the model and its words."""
    fault = passages.fault(claim.text)
    if fault:
        return Support(0.0, fault)
    terms = passages.term_share(claim.text)
    if len(claim.text.split()) < FEWEST_WORDS:
        return Support(terms, "its words are not in the passages")

    # The model sees a few sentences, and misses a summary of many. The words catch that, and miss a changed meaning.
    checked = verifier.check(passages.premise(claim.text), claim.text, meter)
    phrases = math.sqrt(passages.phrase_share(claim.text))
    mean = (checked.entailed + terms + phrases) / 3
    if checked.contradicted > SURELY and passages.is_nearly_copied(claim.text):
        return Support(0.0, "the sentence that it copies says otherwise")
    return Support(1 - (1 - mean) ** SPREAD, "the passages do not say this")


def by_chat_model(
    claims: Sequence[Claim], passages: Passages, question: Question, chat: Chat, meter: Meter
) -> list[Support]:
    """Have a chat model check the claims, against all the passages if they fit, and else against the nearest parts."""
    supports = []
    for first in range(0, len(claims), CLAIMS_A_CALL):
        batch = claims[first : first + CLAIMS_A_CALL]
        numbered = {f"claim_{number}": claim.text for number, claim in enumerate(batch, 1)}
        case = {**question_fields(question), "passages": " ".join(passages.sentences), "claims": numbered}
        if prompt_tokens(case_messages(prompt("supported"), case)) > chat.room:
            premises = (passages.premise(f"{question.question} {claim.text}") for claim in batch)
            case["passages"] = list(dict.fromkeys(premises))
        schema = record(**dict.fromkeys(numbered, choice(["yes", "no"])))
        reply = ask(chat, case_messages(prompt("supported"), case), schema, meter)
        supports += [Support(float(reply[name] == "yes"), "by the model") for name in numbered]
    return supports
