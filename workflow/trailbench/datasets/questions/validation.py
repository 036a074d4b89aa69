"""From the rows of a question file to questions, and the checks that every question set must pass."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError

from trailbench.datasets.lengths import listed_lengths
from trailbench.datasets.questions.citations import parse_citations
from trailbench.datasets.questions.files import OTHER, UNNAMED, question_rows
from trailbench.documents.jsonl import Row
from trailbench.documents.names import resolve_name
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Manifest, Page
from trailbench.records.gold import Question, Quotation
from trailbench.storage import digest

# A longer cell is a note, and no name of a slice.
LONGEST_LABEL = 80
Lengths = Callable[[set[str]], Mapping[str, int]]
"""Gives the number of pages of those documents, as far as it is known."""


def _yes_or_no(value: Any) -> Any:
    return ("Yes" if value else "No") if isinstance(value, bool) else value


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class _Evidence(_Row):
    document: str | None = None
    page: PositiveInt


class _Quoted(_Row):
    document: str | None = None
    quote: str = Field(min_length=1)


class _Question(_Row):
    id: str = Field(min_length=1)
    question: str = Field(min_length=1)
    answer: Annotated[str | None, BeforeValidator(_yes_or_no)] = None
    document: str | None = None
    evidence: list[_Evidence] | None = None
    kind: str | None = None
    hops: PositiveInt | None = None
    labelled_by: str | None = None


def read_questions(path: Path, documents: Collection[str], lengths: Lengths | None = None) -> list[Question]:
    """The questions of a file, each checked against the ids of the corpus's documents."""
    if not (questions := to_questions(question_rows(path), documents, lengths)):
        raise TrailbenchError(f"{path} holds no questions.")
    return questions


def to_questions(rows: Iterable[Row], documents: Collection[str], lengths: Lengths | None) -> list[Question]:
    questions, places = [], dict[str, str]()
    for place, row in rows:
        try:
            question = _question(row, documents)
        except ValidationError as error:
            problem = error.errors()[0]
            raise TrailbenchError(f"{place}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
        except ValueError as error:
            raise TrailbenchError(f"{place}: {error}") from None
        if first := places.get(question.id):
            what = "this question is asked" if row.get("id") is UNNAMED else f"the id `{question.id}` is used"
            raise TrailbenchError(f"{place}: {what} twice. The first is at {first}.")
        questions.append(question)
        places[question.id] = place
    if lengths:
        _check(questions, lengths({gold.document for each in questions for gold in each.evidence or []}), places)
    return questions


def check_pages(questions: Iterable[Question], manifest: Manifest) -> None:
    _check(questions, listed_lengths(manifest), {})


def _check(questions: Iterable[Question], lengths: Mapping[str, int], places: Mapping[str, str]) -> None:
    for question in questions:
        for gold in question.evidence or []:
            if gold.page > lengths.get(gold.document, gold.page):
                opening = f"{places[question.id]}: question" if question.id in places else "Question"
                raise TrailbenchError(
                    f"{opening} `{question.id}` cites page {gold.page} of {gold.document}, which has "
                    f"{lengths[gold.document]}. Pages are counted from 1, by position in the file."
                )


def _question(row: dict[str, Any], documents: Collection[str]) -> Question:
    # No-break spaces come with text that was pasted from a page, where they are ordinary ones.
    fields = {key: value.replace("\xa0", " ") if isinstance(value, str) else value for key, value in row.items()}
    fields["document"] = row.get("document")
    pages, evidence = fields.pop("pages", None), fields.get("evidence")
    # Beside a column of pages, one of evidence holds quotations.
    cited = evidence if pages is None or isinstance(evidence, list) else pages
    listed = parse_citations(cited)
    quoted = [_Quoted.model_validate(each) for each in listed or [] if _is_quotation(each)]
    fields["evidence"] = listed and [each for each in listed if not _is_quotation(each)]
    parsed = _Question.model_validate(fields | ({"id": "-"} if row.get("id") is UNNAMED else {}))
    document = resolve_name(parsed.document, documents) if parsed.document else None
    gold = None if parsed.evidence is None else _pages(parsed.evidence, document, documents)
    return Question(
        f"q-{digest([parsed.question, document])[:10]}" if row.get("id") is UNNAMED else parsed.id,
        parsed.question,
        parsed.answer or None,
        document,
        gold,
        parsed.kind or None,
        parsed.hops,
        parsed.labelled_by or None,
        {key: value for key, value in row.get(OTHER, {}).items() if key != "version" and len(value) <= LONGEST_LABEL},
        [
            Quotation(each.quote, resolve_name(each.document, documents) if each.document else document)
            for each in quoted
        ],
    )


def _is_quotation(cited: dict[str, Any]) -> bool:
    return "quote" in cited and "page" not in cited


def cited_pages(cited: Any, default: str | None, documents: Collection[str]) -> list[Page] | None:
    """Pages as a question file would give them. Raises `ValueError`."""
    listed = parse_citations(cited)
    return None if listed is None else _pages(list(map(_Evidence.model_validate, listed)), default, documents)


def _pages(evidence: Sequence[_Evidence], default: str | None, documents: Collection[str]) -> list[Page]:
    pages = []
    for item in evidence:
        document = resolve_name(item.document, documents) if item.document else default
        if document is None:
            raise ValueError("evidence needs a `document`, since the question names none.")
        pages.append(Page(document, item.page))
    return list(dict.fromkeys(pages))
