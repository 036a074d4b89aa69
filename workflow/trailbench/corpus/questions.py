"""Question files in trailbench's own format, and the checks that every question set must pass."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError

from trailbench.corpus.folder import READABLE
from trailbench.corpus.jsonl import read_rows
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Manifest, Page
from trailbench.records.gold import Question


def _yes_or_no(value: Any) -> Any:
    return ("Yes" if value else "No") if isinstance(value, bool) else value


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class _Evidence(_Row):
    document: str | None = None
    page: PositiveInt


class _Question(_Row):
    id: str = Field(min_length=1)
    question: str = Field(min_length=1)
    answer: Annotated[str | None, BeforeValidator(_yes_or_no)] = None
    document: str | None = None
    evidence: list[_Evidence] | None = None
    kind: str | None = None
    hops: PositiveInt | None = None


def read_questions(path: Path, documents: Collection[str]) -> list[Question]:
    """The questions of a file, each checked against the ids of the corpus's documents."""
    questions: dict[str, Question] = {}
    for place, row in read_rows(path):
        try:
            question = _question(row, documents)
        except ValidationError as error:
            problem = error.errors()[0]
            raise TrailbenchError(f"{place}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
        except ValueError as error:
            raise TrailbenchError(f"{place}: {error}") from None
        if question.id in questions:
            raise TrailbenchError(f"{place}: the id `{question.id}` is used twice.")
        questions[question.id] = question
    if not questions:
        raise TrailbenchError(f"{path} holds no questions.")
    return list(questions.values())


def check_pages(questions: Iterable[Question], manifest: Manifest) -> None:
    lengths = {listed.id: listed.pages for listed in manifest.documents if not listed.error}
    for question in questions:
        for gold in question.evidence or []:
            if gold.page > lengths.get(gold.document, gold.page):
                raise TrailbenchError(
                    f"Question `{question.id}` cites page {gold.page} of {gold.document}, which has "
                    f"{lengths[gold.document]}. Pages are counted from 1, by position in the file."
                )


def _question(row: dict[str, Any], documents: Collection[str]) -> Question:
    fields = {key.strip().lower(): value for key, value in row.items()}
    for key in fields.keys() - _Question.model_fields.keys():
        # Other fields are the user's own business, but a misspelt `answer` would go unscored.
        if meant := get_close_matches(key, _Question.model_fields.keys() - fields.keys(), n=1, cutoff=0.8):
            raise ValueError(f"unknown field `{key}`. Did you mean `{meant[0]}`?")
    parsed = _Question.model_validate(fields)
    document = _resolve(parsed.document, documents) if parsed.document else None
    evidence = None if parsed.evidence is None else _pages(parsed.evidence, document, documents)
    return Question(parsed.id, parsed.question, parsed.answer or None, document, evidence, parsed.kind, parsed.hops)


def _pages(evidence: Sequence[_Evidence], default: str | None, documents: Collection[str]) -> list[Page]:
    pages = []
    for item in evidence:
        document = _resolve(item.document, documents) if item.document else default
        if document is None:
            raise ValueError("evidence needs a `document`, since the question names none.")
        pages.append(Page(document, item.page))
    return list(dict.fromkeys(pages))


def _resolve(name: str, documents: Collection[str]) -> str:
    name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
    for candidate in (name, name.rpartition(".")[0] if name.lower().endswith(READABLE) else name):
        if candidate in documents:
            return candidate
    nearest = get_close_matches(name, documents, n=1)
    raise ValueError(f"there is no document `{name}`." + (f" Did you mean `{nearest[0]}`?" if nearest else ""))
