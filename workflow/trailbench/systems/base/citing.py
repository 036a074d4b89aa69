"""The pages that an answer names as its support, in the form that heads each passage: [report, page 5]."""

import re
from collections.abc import Collection
from contextlib import suppress

from trailbench.documents.names import resolve_name
from trailbench.records.answers import Answer
from trailbench.records.documents import Page

LONGEST_RANGE = 50
_BRACKETS = re.compile(r" ?\[([^\[\]\n]{1,600})\]")
_PAGES = re.compile(
    r"(.*?)[,:]? ?\b(?:pages?|pp?\.) ?(\d{1,6}(?: ?(?:[-–,]|and) ?(?:pages? )?\d{1,6})*)", re.IGNORECASE
)
_RANGE = re.compile(r"(\d+)(?: ?[-–] ?(\d+))?")


def take_citations(answer: Answer, scope: str | None, documents: Collection[str]) -> None:
    """From its final working and its text. They are taken out of the text, which the judge reads."""
    cited: list[Page] = []
    read = {page.document for page in answer.read}
    usual = scope or (min(read) if len(read) == 1 else "")

    def take(brackets: re.Match[str]) -> str:
        parts = [_PAGES.fullmatch(part.strip()) for part in brackets[1].split(";")]
        if not all(parts):
            return brackets[0]
        for part in filter(None, parts):
            document = part[1].strip() or usual
            with suppress(ValueError):  # a document that does not exist is cited all the same, and was never read
                document = resolve_name(document, documents)
            for first, last in _RANGE.findall(part[2]):
                cited.extend(Page(document, n) for n in range(int(first), int(last or first) + 1)[:LONGEST_RANGE])
        return ""

    for step in answer.trace[-1:]:
        _BRACKETS.sub(take, step.thought)
    answer.answer = _BRACKETS.sub(take, answer.answer).strip() or answer.answer
    answer.citations = list(dict.fromkeys(cited))
