"""Turning what a team's own system gave, in a file or live, into answers."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from msgspec.structs import replace

from trailbench.datasets.own.passages import parse_passages
from trailbench.datasets.questions.files import UNNAMED, Form, question_rows
from trailbench.datasets.questions.validation import cited_pages
from trailbench.documents.jsonl import read_text_file
from trailbench.documents.names import resolve_name
from trailbench.documents.tables.question_headers import find_fields, plain_name
from trailbench.documents.tables.rows import has_decimal_commas
from trailbench.errors import Failure, TrailbenchError
from trailbench.records.answers import Answer, Query, Reported
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.records.stored import Stored
from trailbench.text.folding import whole_characters
from trailbench.text.numbers import parse_number

T = TypeVar("T")
Row = dict[str, Any]

# An earlier name is preferred, since a column called `answer` beside one called `response` holds the gold answer.
_NAMES = {
    "answer": "model answer, system answer, generated answer, actual answer, actual output, response, prediction, "
    "output, answer, resposta, text, content, result",
    "pages": "pages, page, citations, sources, evidence",
    # After ours come the names that RAGAS and DeepEval use.
    "passages": "passages, retrieved contexts, contexts, retrieval context, context, chunks",
    "usd": "cost, cost usd, usd",
    "seconds": "seconds, latency, latency s, latency seconds, latency ms, duration, duration ms",
}
_AMOUNTS = ("usd", "seconds", "milliseconds")
_MILLISECONDS = re.compile(r"(?<![a-z])[mM]s\b|[mM]illi|[a-z]Ms\b")


class ImportNote(Stored):
    """Something in a team's answers that could not be used: a line of `imports/SYSTEM.jsonl`."""

    kind: Literal["answer to no question", "not understood in an answer", "answer to other words"]
    subject: str
    detail: str


@cache
def find_columns(headers: tuple[str, ...], spreadsheet: bool) -> dict[str, int]:
    """Return the position of each field among these headers."""
    names = [plain_name(header) for header in headers]
    of_questions = find_fields(headers, spreadsheet)
    columns: dict[str, int] = {
        field: of_questions[field] for field in ("id", "question", "document", "conversation") if field in of_questions
    }
    if "question" not in columns and "input" in names:
        columns["question"] = names.index("input")
    for field, known_names in _NAMES.items():
        present = [name for name in known_names.split(", ") if name in names]
        if not present:
            continue
        column = names.index(present[0])
        if field == "seconds" and _MILLISECONDS.search(headers[column]):
            columns["milliseconds"] = column
        else:
            columns[field] = column
    return columns


def answer_rows(path: Path) -> list[tuple[str, Row]]:
    """Return the rows of a file of answers, each after the words that say where in the file it is."""
    rows = list(question_rows(path, Form(find_columns, "answer", exact=_AMOUNTS)))
    if not rows:
        raise TrailbenchError(f"{path} holds no answers.")
    if not any("answer" in row and _names_a_question(row) for _, row in rows):
        raise TrailbenchError(f"{path} needs a column `answer`, and one named `id` or `question`.")
    comma = _has_decimal_comma(path, [str(row.get(field) or "") for _, row in rows for field in _AMOUNTS])
    return [(location, row | {"decimal comma": comma}) for location, row in rows]


def _has_decimal_comma(path: Path, amounts: list[str]) -> bool:
    """Say whether a file's amounts have a decimal comma: as they show, or else as semicolons between its cells do."""
    shown = has_decimal_commas(amounts)
    if shown is not None or path.suffix.lower() != ".csv":
        return bool(shown)
    header = read_text_file(path).lstrip().partition("\n")[0]
    return header.count(";") > header.count(",")


class LiveSystem(Protocol):
    """A team's function or service."""

    history_advice: str
    """How to let it see a conversation's earlier turns. Empty if it does."""

    def ask(self, query: Query) -> Row:
        """Return the fields of its answer, under the names that a file's columns get. Raise `Failure` if it fails."""


class Importer:
    """Turns what a team's system gave into `Answer` records for a corpus's questions."""

    def __init__(self, questions: Sequence[Question], documents: Collection[str]) -> None:
        self._questions = {question.id: question for question in questions}
        self._documents = documents
        self._lengths = (
            {name: listed.pages for name, listed in documents.items()} if isinstance(documents, dict) else {}
        )
        self._unmatched: list[ImportNote] = []
        self._by_words: defaultdict[str, list[Question]] = defaultdict(list)
        for question in questions:
            self._by_words[_words(question.question)].append(question)

    def from_file(self, path: Path, asked: Sequence[Query]) -> list[Answer]:
        """Return the file's answer to each question that is asked. One that the file lacks has failed."""
        rows: dict[str, Row] = {}
        locations: dict[str, str] = {}
        for location, row in answer_rows(path):
            question = self._match(row)
            if question is None:
                detail = "Neither its id nor its words match one."
                self._unmatched.append(ImportNote("answer to no question", location, detail))
            elif question.id in rows:
                first = locations[question.id]
                raise TrailbenchError(f"{location}: `{question.id}` is answered twice. The first is at {first}.")
            else:
                if row.get("question") and _words(str(row["question"])) != _words(question.question):
                    detail = f"It is paired by its id, though {location} asks: {str(row['question'])[:200]}"
                    self._unmatched.append(ImportNote("answer to other words", question.id, detail))
                rows[question.id] = row
                locations[question.id] = location
        return [self._answer(query.id, rows.get(query.id, {})) for query in asked]

    def from_live(self, system: LiveSystem, query: Query) -> Answer:
        """Ask a team's function or service. If that fails, the answer says why, and the other questions go on."""
        asked_at = time.time()
        try:
            row = system.ask(query)
        except Failure as failure:
            return Answer(query.id, failure.kind, error=str(failure), reported=Reported(asked_at=asked_at))
        answer = self._answer(query.id, row)
        answer.reported = replace(answer.reported or Reported(), asked_at=asked_at)
        if query.history and system.history_advice:
            answer.reported.not_understood.append(f"It was not given the conversation so far. {system.history_advice}")
        return answer

    def notes(self, answers: Iterable[Answer]) -> list[ImportNote]:
        """Return the rows that matched no question, and all that was not understood in these answers."""
        notes = list(self._unmatched)
        for answer in answers:
            details = answer.reported.not_understood if answer.reported else []
            notes += [ImportNote("not understood in an answer", answer.id, detail) for detail in details]
        return list({(note.kind, note.subject, note.detail): note for note in notes}.values())  # once for all repeats

    def _match(self, row: Row) -> Question | None:
        """Return the question that a row answers. Words count before an id, as an export may have its own ids."""
        same_words = self._by_words.get(_words(str(row.get("question", ""))), [])
        if len(same_words) > 1 and row.get("document"):
            document = self._document(row["document"])
            same_words = [question for question in same_words if question.document == document]
        if len(same_words) > 1 and row.get("conversation"):
            same_words = [question for question in same_words if question.conversation == str(row["conversation"])]
        if len(same_words) == 1:
            return same_words[0]
        return self._questions.get(str(row.get("id", "")).strip())

    def _document(self, name: object) -> str | None:
        """Return the id of the document with this name, if there is one."""
        try:
            return resolve_name(str(name), self._documents)
        except ValueError:
            return None

    def _whole_documents(self, sources: Any) -> list[str]:
        """Return the documents of sources that give no pages, or nothing if they are anything else."""
        if isinstance(sources, str):
            is_list = sources.lstrip().startswith("[") or self._document(sources) is None
            sources = [name.strip(" '\"[]") for name in re.split("[;,\n]", sources)] if is_list else [sources]
        if not isinstance(sources, list | tuple):
            return []
        names = [each.get("document") if isinstance(each, dict) and "page" not in each else each for each in sources]
        documents = [self._document(name) if isinstance(name, str) and not name.isdigit() else None for name in names]
        return list(dict.fromkeys(filter(None, documents))) if all(documents) else []

    def _answer(self, question_id: str, row: Row) -> Answer:
        """Make the record of one answer. A field that cannot be read is noted, and taken as unknown."""
        text = "" if row.get("answer") is None else whole_characters(str(row["answer"])).strip()
        if not text:
            error = "your system gave none, so it counts as not right"
            return Answer(question_id, "no_answer", error=error, reported=Reported())

        reported = Reported()

        def read(field: str, parse: Callable[[Any], T]) -> T | None:
            if row.get(field) in (None, ""):
                return None
            try:
                return parse(row[field])
            except ValueError as error:
                reported.not_understood.append(f"Its {field} are taken as unknown: {str(error).splitlines()[0]}")
                return None

        document = self._document(row["document"]) if row.get("document") else self._questions[question_id].document
        reported.documents = self._whole_documents(row.get("pages"))
        if reported.documents:
            # The page is known only where the document has no other.
            are_short = all(self._lengths.get(name) == 1 for name in reported.documents)
            pages = [Page(name, 1) for name in reported.documents] if are_short else None
        else:
            pages = read("pages", lambda cited: cited_pages(_as_mappings(cited), document, self._documents))
        reported.has_pages = pages is not None
        reported.passages = read("passages", parse_passages)
        amount = partial(_amount, decimal_comma=bool(row.get("decimal comma")))
        reported.usd = read("usd", amount)
        reported.seconds = read("seconds", amount)
        milliseconds = read("milliseconds", amount)
        if milliseconds is not None:
            reported.seconds = milliseconds / 1000
        return Answer(question_id, "ok", text, read=pages or [], citations=pages or [], reported=reported)


def _names_a_question(row: Row) -> bool:
    return "question" in row or row.get("id", UNNAMED) is not UNNAMED


def _words(question: str) -> str:
    """Return a question's words without their case and punctuation. Those in brackets count too."""
    return plain_name(question.replace("(", " ").lower())


def _as_mappings(cited: Any) -> Any:
    """Rewrite pages that a function gave as (document, page), or as objects with those names, as mappings."""
    if not isinstance(cited, list | tuple):
        return cited
    pages = []
    for page in cited:
        if hasattr(page, "page"):
            pages.append({"document": page.document, "page": page.page})
        elif isinstance(page, list | tuple):
            pages.append(dict(zip(("document", "page"), page, strict=True)))
        else:
            pages.append(page)
    return pages


def _amount(value: Any, decimal_comma: bool) -> float:
    """Read a cost or a time, such as `$0.002`, `1,5 s` or `2e-4`."""
    text = re.sub(r"^(US)?\$\s*|\s*(USD|s)$", "", str(value).strip())
    has_thousands = decimal_comma and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)
    if re.fullmatch(r"\d*\.?\d+([eE][-+]?\d{1,2})?", text) and not has_thousands:
        return float(text)
    number = parse_number(text, decimal_comma=decimal_comma or text.startswith("0,"))
    if number is None:
        raise ValueError(f"`{text[:40]}` is not an amount.")
    return float(number)
