"""The verifier. It reads the solvers' attempts, since those who disagree may be the ones who are right."""

import json
import re

from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.experiments.synthesis.records import CALL_FAILED, Candidate, Trial
from trailbench.indexes.tree.wording import is_tabular
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Status
from trailbench.records.documents import Page
from trailbench.resources import prompt
from trailbench.systems.base.attempt import SHRINK
from trailbench.systems.base.showing import LEAST_TOKENS, heading_of
from trailbench.text.tokens import clip

_OBJECTIONS = {
    "ambiguous": "the question is ambiguous",
    "wrong": "the answer is wrong or incomplete",
    "unsupported": "the evidence does not establish the answer",
}
SCHEMA = record(reason=TEXT, finding=choice(["sound", *_OBJECTIONS]))


def verify(candidate: Candidate, library: Library, chat: Chat) -> None:
    """Ask the judge's model whether a candidate is sound. Reject the candidate if it is not, or if the call fails."""
    meter = Meter()
    status: Status = "ok"
    try:
        messages = _messages_that_fit(candidate, _text_above_quoted_rows(candidate, library), chat.room)
        reply = chat.ask(messages, SCHEMA, meter)
        if reply["finding"] != "sound":
            candidate.reject("verifier", _OBJECTIONS[reply["finding"]], reply["reason"])
    except Failure as failure:
        status = failure.kind
        candidate.reject("verifier", CALL_FAILED, f"{status}: {failure}")
    candidate.record_work(meter.usage, status)


def _text_above_quoted_rows(candidate: Candidate, library: Library) -> list[str]:
    """Return each cited page down to its last quoted row of figures, since a row means little without its headers."""
    excerpts = []
    for page in candidate.pages:
        text = library.passage(page).text
        end = 0
        for row in _quoted_rows(candidate, page):
            with_any_spacing = r"\s+".join(re.escape(word) for word in row.split())
            match = re.search(with_any_spacing, text)
            if match:
                end = max(end, match.start())
        if end > 0:
            excerpts.append(f"{heading_of(page)} {text[:end].strip()}")
    return excerpts


def _quoted_rows(candidate: Candidate, page: Page) -> list[str]:
    """Return the lines quoted from a page that look like rows of a table."""
    rows = []
    for quote in candidate.quotes:
        if Page(quote.document, quote.page) == page:
            rows += [line for line in quote.text.splitlines() if is_tabular(line)]
    return rows


def _messages_that_fit(candidate: Candidate, above: list[str], room: int) -> list[Message]:
    """Return the prompt within `room` tokens. The longest texts are cut first, so that every attempt is shown."""
    most_tokens = room
    while most_tokens >= LEAST_TOKENS:
        messages = _messages(candidate, above, most_tokens)
        if prompt_tokens(messages) <= room:
            return messages
        most_tokens = int(most_tokens * SHRINK)
    raise Failure("context_overflow", "the attempts do not fit the judge's context")


def _messages(candidate: Candidate, above: list[str], most_tokens: int) -> list[Message]:
    """Return the verifier's prompt, with each long text clipped to `most_tokens`."""
    proposal = candidate.proposed
    case = {
        "document": candidate.drawn.document,
        "question": proposal.question,
        "proposed_answer": proposal.answer,
        "reasoning": clip(proposal.reasoning, most_tokens),
        "expression": proposal.expression,
        "evidence": [
            f"[{quote.document}, page {quote.page}] {clip(quote.text, most_tokens)}" for quote in candidate.quotes
        ],
        "above_the_evidence": [clip(text, most_tokens) for text in above],
        "attempts": [_describe_trial(trial, most_tokens) for trial in candidate.solvers],
    }
    return [
        {"role": "system", "content": prompt("synthesis_verifier")},
        {"role": "user", "content": json.dumps(case, ensure_ascii=False)},
    ]


def _describe_trial(trial: Trial, most_tokens: int) -> dict[str, object]:
    if trial.status != "ok":
        return {"failed": trial.status}
    return {
        "working": clip(trial.working, most_tokens),
        "answer": clip(trial.answer, most_tokens),
        "agrees": trial.agrees,
    }
