"""Turning the rows of a question file into questions, with the checks that every question set must pass."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError

from trailbench.datasets.lengths import listed_lengths
from trailbench.datasets.questions.citations import parse_citations
from trailbench.datasets.questions.conversations import with_histories
from trailbench.datasets.questions.files import OTHER, UNNAMED, question_rows
from trailbench.documents.jsonl import Row
from trailbench.documents.names import resolve_name
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Manifest, Page
from trailbench.records.gold import Question, Quotation
from trailbench.records.turns import parse_history
from trailbench.storage import digest

# A longer cell is a note, and no name of a slice.
LONGEST_LABEL = 80
Lengths = Callable[[set[str]], Mapping[str, int]]
"""A function that returns the number of pages of each document named, as far as it is known."""


def _yes_or_no(value: Any) -> Any:
    """Turn JSON's true and false into words, and leave any other value as it is."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value


class _Row(BaseModel):
    """The settings that the fields of a question file share."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class _Evidence(_Row):
    """A cited page, as a file gives it."""

    document: str | None = None
    page: PositiveInt


class _Quoted(_Row):
    """A cited quotation, as a file gives it."""

    document: str | None = None
    quote: str = Field(min_length=1)


class _Question(_Row):
    """A question, as a file gives it."""

    id: str = Field(min_length=1)
    question: str = Field(min_length=1)
    answer: Annotated[str | None, BeforeValidator(_yes_or_no)] = None
    document: str | None = None
    evidence: list[_Evidence] | None = None
    kind: str | None = None
    hops: PositiveInt | None = None
    labelled_by: str | None = None
    conversation: str | None = None


def read_questions(path: Path, documents: Collection[str], lengths: Lengths | None = None) -> list[Question]:
    """Read the questions of a file, and check each against the ids of the corpus's documents."""
    questions = to_questions(question_rows(path), documents, lengths)
    if not questions:
        raise TrailbenchError(f"{path} holds no questions.")
    return questions


def to_questions(rows: Iterable[Row], documents: Collection[str], lengths: Lengths | None) -> list[Question]:
    """Turn rows into questions with distinct ids. Given `lengths`, also check that each cited page exists."""
    questions = []
    locations: dict[str, str] = {}
    for location, row in with_histories(rows):
        try:
            question = _to_question(row, documents)
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(str(part) for part in problem["loc"])
            raise TrailbenchError(f"{location}: {field}: {problem['msg']}.") from None
        except ValueError as error:
            raise TrailbenchError(f"{location}: {error}") from None
        first_location = locations.get(question.id)
        if first_location:
            what = "this question is asked" if row.get("id") is UNNAMED else f"the id `{question.id}` is used"
            raise TrailbenchError(f"{location}: {what} twice. The first is at {first_location}.")
        questions.append(question)
        locations[question.id] = location
    if lengths:
        cited = {gold.document for question in questions for gold in question.evidence or []}
        _check_lengths(questions, lengths(cited), locations)
    return questions


def check_pages(questions: Iterable[Question], manifest: Manifest) -> None:
    """Raise an error if a question cites a page beyond the end of an extracted document."""
    _check_lengths(questions, listed_lengths(manifest), {})


def _check_lengths(questions: Iterable[Question], lengths: Mapping[str, int], locations: Mapping[str, str]) -> None:
    """Raise an error if a question cites a page beyond the end of a document whose length is known."""
    for question in questions:
        for gold in question.evidence or []:
            if gold.document in lengths and gold.page > lengths[gold.document]:
                opening = f"{locations[question.id]}: question" if question.id in locations else "Question"
                raise TrailbenchError(
                    f"{opening} `{question.id}` cites page {gold.page} of {gold.document}, which has "
                    f"{lengths[gold.document]}. Pages are counted from 1, by position in the file."
                )


def _to_question(row: dict[str, Any], documents: Collection[str]) -> Question:
    """Validate one row, and resolve the names of its documents. A row with no id gets a hash for one."""
    # No-break spaces come with text that was pasted from a page, where they are ordinary ones.
    fields = {key: value.replace("\xa0", " ") if isinstance(value, str) else value for key, value in row.items()}
    # A file's name may really have one.
    fields["document"] = row.get("document")
    allowed = _json_in(fields["document"], list)
    if allowed is not None:
        fields["document"] = None
        allowed = [resolve_name(str(name), documents) for name in allowed]
    where = _json_in(row.get("where"), dict)
    fields["evidence"], quoted = _split_evidence(fields.get("evidence"), fields.pop("pages", None))
    is_unnamed = row.get("id") is UNNAMED
    if is_unnamed:
        fields["id"] = "-"  # The hash needs the validated fields.
    parsed = _Question.model_validate(fields)

    document = _resolve(parsed.document, None, documents)
    evidence = None if parsed.evidence is None else _pages(parsed.evidence, document, documents)
    history = parse_history(row.get("history"))
    identity: list[object] = [parsed.question, document]
    if history or parsed.conversation:
        identity += [history, parsed.conversation]
    if allowed is not None or where is not None:
        identity += [allowed, where]
    question_id = f"q-{digest(identity)[:10]}" if is_unnamed else parsed.id
    other_columns = dict(row.get(OTHER, {}))
    if where is None and isinstance(row.get("where"), str) and row["where"].strip():
        other_columns["where"] = row["where"].strip()  # a column of places is no filter
    columns = {key: value for key, value in other_columns.items() if key != "version" and len(value) <= LONGEST_LABEL}
    return Question(
        id=question_id,
        question=parsed.question,
        answer=parsed.answer or None,
        document=document,
        evidence=evidence,
        kind=parsed.kind or None,
        hops=parsed.hops,
        labelled_by=parsed.labelled_by or None,
        columns=columns,
        history=history,
        documents=allowed,
        where=where,
        conversation=parsed.conversation or None,
        quotations=[Quotation(item.quote, _resolve(item.document, document, documents)) for item in quoted],
    )


def _json_in(value: Any, kind: type) -> Any:
    """Return a field that is a list or a mapping, also where a cell holds it as JSON. Any other gives None."""
    opening = r"\s*\{" if kind is dict else r'\s*\[\s*["\]]'
    if isinstance(value, str) and re.match(opening, value):
        try:
            value = json.loads(value)
        except json.JSONDecodeError as error:
            raise ValueError(f"`{value[:80]}` is not JSON ({error.msg}).") from None
    return value if isinstance(value, kind) else None


def _split_evidence(evidence: Any, pages: Any) -> tuple[list[Any] | None, list[_Quoted]]:
    """Return the pages that a row cites, or None if it has no evidence, and the quotations that it cites."""
    # Beside a column of pages, one of evidence holds quotations.
    cited = evidence if pages is None or isinstance(evidence, list) else pages
    citations = parse_citations(cited)
    if citations is None:
        return None, []
    page_citations = []
    quoted = []
    for citation in citations:
        if "quote" in citation and "page" not in citation:
            quoted.append(_Quoted.model_validate(citation))
        else:
            page_citations.append(citation)
    return page_citations, quoted


def cited_pages(cited: Any, default: str | None, documents: Collection[str]) -> list[Page] | None:
    """Parse pages that are written as in a question file, or raise `ValueError`.

    A page that names no document is of the document `default`.
    """
    citations = parse_citations(cited)
    if citations is None:
        return None
    evidence = [_Evidence.model_validate(citation) for citation in citations]
    return _pages(evidence, default, documents)


def _pages(evidence: Sequence[_Evidence], default: str | None, documents: Collection[str]) -> list[Page]:
    """Return the distinct pages of some evidence, each with the id of its document."""
    pages = []
    for item in evidence:
        document = _resolve(item.document, default, documents)
        if document is None:
            raise ValueError("evidence needs a `document`, since the question names none.")
        pages.append(Page(document, item.page))
    return list(dict.fromkeys(pages))


def _resolve(name: str | None, default: str | None, documents: Collection[str]) -> str | None:
    """Return the id of the document that has this name, or `default` if no name is given."""
    return resolve_name(name, documents) if name else default
