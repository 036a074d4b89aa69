"""The verifier. It reads the solvers' attempts, since those who disagree may be the ones who are right."""

import json
import re

from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.experiments.synthesis.records import CALL_FAILED, Candidate
from trailbench.indexes.tree.wording import is_tabular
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


def verify(candidate: Candidate, library: Library, chat: Chat) -> None:
    meter = Meter()
    status: Status = "ok"
    try:
        reply = chat.ask(_fitted(candidate, _above(candidate, library), chat.room), SCHEMA, meter)
        if reply["finding"] != "sound":
            candidate.reject("verifier", _OBJECTIONS[reply["finding"]], reply["reason"])
    except Failure as failure:
        status = failure.kind
        candidate.reject("verifier", CALL_FAILED, f"{status}: {failure}")
    candidate.account(meter.usage, status)


def _above(candidate: Candidate, library: Library) -> list[str]:
    """Each cited page, down to the last row of figures that is quoted. A row means little without its headers."""
    found = []
    for page in candidate.pages:
        text = library.passage(page).text
        quoted = (each.text for each in candidate.quotes if (each.document, each.page) == (page.document, page.page))
        rows = [
            r"\s+".join(map(re.escape, line.split()))
            for each in quoted
            for line in each.splitlines()
            if is_tabular(line)
        ]
        if end := max((match.start() for row in rows if (match := re.search(row, text))), default=0):
            found.append(f"[{page.document}, page {page.page}] {text[:end].strip()}")
    return found


def _fitted(candidate: Candidate, above: list[str], room: int) -> list[Message]:
    """The longest texts are cut first, so that every attempt is shown."""
    longest = room
    while longest >= LEAST_TOKENS:
        if prompt_tokens(messages := _messages(candidate, above, longest)) <= room:
            return messages
        longest = int(longest * SHRINK)
    raise Failure("context_overflow", "the attempts do not fit the judge's context")


def _messages(candidate: Candidate, above: list[str], longest: int) -> list[Message]:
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
        "above_the_evidence": [clip(text, longest) for text in above],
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
