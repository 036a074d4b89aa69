"""The verifier. It reads the solvers' attempts, since those who disagree may be the ones who are right."""

import json

from trailbench.errors import Failure
from trailbench.experiments.synthesis.records import CALL_FAILED, Candidate
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Status
from trailbench.resources import prompt
from trailbench.systems.base.attempt import SHRINK
from trailbench.systems.base.showing import LEAST_TOKENS
from trailbench.text.tokens import clip

_OBJECTIONS = {
    "ambiguous": "the question is ambiguous",
    "wrong": "the answer is wrong or incomplete",
    "unsupported": "the evidence does not establish the answer",
}
SCHEMA = record(reason=TEXT, finding=choice(["sound", *_OBJECTIONS]))


def verify(candidate: Candidate, chat: Chat) -> None:
    meter = Meter()
    status: Status = "ok"
    try:
        reply = chat.ask(_fitted(candidate, chat.room), SCHEMA, meter)
        if reply["finding"] != "sound":
            candidate.reject("verifier", _OBJECTIONS[reply["finding"]], reply["reason"])
    except Failure as failure:
        status = failure.kind
        candidate.reject("verifier", CALL_FAILED, f"{status}: {failure}")
    candidate.account(meter.usage, status)


def _fitted(candidate: Candidate, room: int) -> list[Message]:
    """The longest texts are cut first, so that every attempt is shown."""
    longest = room
    while longest >= LEAST_TOKENS:
        if prompt_tokens(messages := _messages(candidate, longest)) <= room:
            return messages
        longest = int(longest * SHRINK)
    raise Failure("context_overflow", "the attempts do not fit the judge's context")


def _messages(candidate: Candidate, longest: int) -> list[Message]:
    proposal = candidate.proposed
    case = {
        "document": candidate.drawn.document,
        "question": proposal.question,
        "proposed_answer": proposal.answer,
        "reasoning": clip(proposal.reasoning, longest),
        "expression": proposal.expression,
        "evidence": [
            f"[{quote.document}, page {quote.page}] {clip(quote.text, longest)}" for quote in candidate.quotes
        ],
        "attempts": [
            {"working": clip(trial.working, longest), "answer": clip(trial.answer, longest), "agrees": trial.agrees}
            if trial.status == "ok"
            else {"failed": trial.status}
            for trial in candidate.solvers
        ],
    }
    return [
        {"role": "system", "content": prompt("synthesis_verifier")},
        {"role": "user", "content": json.dumps(case, ensure_ascii=False)},
    ]
