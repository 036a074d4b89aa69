"""The answers of a system that the team runs itself: from a file that it exported, or from a function."""

import inspect
import re
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from trailbench.datasets.questions.files import UNNAMED, Form, question_rows
from trailbench.datasets.questions.validation import cited_pages
from trailbench.documents.names import resolve_name
from trailbench.documents.tables.question_headers import find_fields, plain_name
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Answer, Query, Reported
from trailbench.records.gold import Question
from trailbench.records.stored import Stored
from trailbench.text.numbers import parse_number

# An earlier name is preferred, since a column called `answer` beside one called `response` holds the gold answer.
_NAMES = {
    "answer": "model answer, system answer, generated answer, actual answer, response, prediction, output, answer, "
    "resposta, text",
    "pages": "pages, page, citations, sources, evidence",
    "usd": "cost, cost usd, usd",
    "seconds": "seconds, latency, latency s, latency seconds, latency ms, duration, duration ms",
}
_MILLISECONDS = re.compile(r"(?<![a-z])[mM]s\b|[mM]illi|[a-z]Ms\b")


class ImportNote(Stored):
    kind: Literal["answer to no question", "not understood in an answer"]
    subject: str
    detail: str


@cache
def _find(headers: tuple[str, ...], spreadsheet: bool) -> dict[str, int]:
    names, shared = list(map(plain_name, headers)), find_fields(headers, spreadsheet)
    fields: dict[str, int] = {field: shared[field] for field in ("id", "question", "document") if field in shared}
    for field, known in _NAMES.items():
        if name := next((name for name in known.split(", ") if name in names), None):
            index = names.index(name)
            fields["milliseconds" if field == "seconds" and _MILLISECONDS.search(headers[index]) else field] = index
    return fields


def answer_rows(path: Path) -> list[tuple[str, dict[str, Any]]]:
    if not (rows := list(question_rows(path, Form(_find, "answer")))):
        raise TrailbenchError(f"{path} holds no answers.")
    if not any("answer" in row and ("question" in row or row.get("id", UNNAMED) is not UNNAMED) for _, row in rows):
        raise TrailbenchError(f"{path} needs a column `answer`, and one named `id` or `question`.")
    return rows


class Importer:
    def __init__(self, questions: Sequence[Question], documents: Collection[str]) -> None:
        self.notes: list[ImportNote] = []
        self._questions, self._documents = {each.id: each for each in questions}, documents
        self._by_text: defaultdict[str, list[Question]] = defaultdict(list)
        for each in questions:
            self._by_text[plain_name(each.question.replace("(", " ").lower())].append(each)

    def from_file(self, path: Path, asked: Sequence[Query]) -> list[Answer]:
        found: dict[str, tuple[str, dict[str, Any]]] = {}
        for place, row in answer_rows(path):
            if not (question := self._match(row)):
                self.notes.append(ImportNote("answer to no question", place, "Neither its id nor its words match one."))
            elif found.setdefault(question.id, (place, row))[0] != place:
                raise TrailbenchError(
                    f"{place}: `{question.id}` is answered twice. The first is at {found[question.id][0]}."
                )
        return [self._answer(query.id, found[query.id][1] if query.id in found else {}) for query in asked]

    def from_call(self, function: Callable[..., Any], query: Query) -> Answer:
        """It may return text, or a mapping or an object with the names that a file's columns have."""
        scope = {"document": query.document} if "document" in inspect.signature(function).parameters else {}
        asked_at, start = time.time(), time.perf_counter()
        try:
            reply = function(query.text, **scope)
            if inspect.iscoroutine(reply):
                import asyncio

                reply = asyncio.run(reply)
        except Exception as crash:  # as for any system, one question's bug must not cost the others
            traceback.print_exc()
            return Answer(query.id, "crashed", error=repr(crash), reported=Reported(asked_at=asked_at))
        given = reply if isinstance(reply, Mapping) else getattr(reply, "__dict__", None) or {"answer": reply}
        keys = tuple(map(str, given))
        row = {field: given[keys[index]] for field, index in _find(keys, False).items()}
        if "answer" not in row:
            raise TrailbenchError(f"{function.__name__} must return text, or a mapping that has `answer`.")
        answer = self._answer(query.id, {"seconds": time.perf_counter() - start} | row)
        answer.reported = replace(answer.reported or Reported(), asked_at=asked_at)
        return answer

    def _match(self, row: dict[str, Any]) -> Question | None:
        """Words count before an id, since an export may number its rows in its own way."""
        worded = self._by_text.get(plain_name(str(row.get("question", "")).replace("(", " ").lower()), [])
        if len(worded) > 1 and row.get("document"):
            worded = [each for each in worded if each.document == self._document(row["document"])]
        return worded[0] if len(worded) == 1 else self._questions.get(str(row.get("id", "")).strip())

    def _document(self, name: object) -> str | None:
        try:
            return resolve_name(str(name), self._documents)
        except ValueError:
            return None

    def _answer(self, name: str, row: dict[str, Any]) -> Answer:
        if not (text := "" if row.get("answer") is None else str(row["answer"]).strip()):
            return Answer(
                name, "no_answer", error="your system gave none, so it counts as not right", reported=Reported()
            )
        default = self._document(row["document"]) if row.get("document") else self._questions[name].document
        pages = self._read(name, "pages", row, lambda cited: cited_pages(_plain(cited), default, self._documents))
        usd, seconds, milliseconds = (self._read(name, key, row, _amount) for key in ("usd", "seconds", "milliseconds"))
        reported = Reported(usd, seconds if milliseconds is None else milliseconds / 1000, pages is not None)
        return Answer(name, "ok", text, read=pages or [], citations=pages or [], reported=reported)

    def _read(self, name: str, field: str, row: dict[str, Any], parse: Callable[[Any], Any]) -> Any:
        try:
            return None if row.get(field) in (None, "") else parse(row[field])
        except ValueError as error:
            detail = f"Its {field} are taken as unknown: {str(error).splitlines()[0]}"
            self.notes.append(ImportNote("not understood in an answer", name, detail))
            return None


def _plain(cited: Any) -> Any:
    """A function may give pages as (document, page), or as objects with those names."""
    if not isinstance(cited, list | tuple):
        return cited
    pairs = ((each.document, each.page) if hasattr(each, "page") else each for each in cited)
    return [
        dict(zip(("document", "page"), each, strict=True)) if isinstance(each, list | tuple) else each for each in pairs
    ]


def _amount(value: Any) -> float:
    text = re.sub(r"^(US)?\$\s*|\s*(USD|s)$", "", str(value).strip())
    if re.fullmatch(r"\d*\.?\d+([eE][-+]?\d{1,2})?", text):
        return float(text)
    if (number := parse_number(text, decimal_comma=text.startswith("0,"))) is None:
        raise ValueError(f"`{text[:40]}` is not an amount.")
    return float(number)
