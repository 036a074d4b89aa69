"""Recognises the names that people give to the fields of a question."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

# Each field's own name comes first, and an earlier name is preferred to a later one.
_NAMES = {
    "id": "id, question id, qid, q id, uid",
    "question": "question, question text, questions, query, pergunta, questao, user input",
    "answer": "answer, gold answer, expected answer, correct answer, reference answer, ground truth, resposta",
    "document": "document, document id, document name, doc, doc id, doc name, source document, documento",
    "pages": "pages, page, page s, page number, page numbers, page no, evidence pages, evidence page, gold pages, "
    "source pages, source page, paginas, pagina",
    "evidence": "evidence",
    "kind": "kind, question type",
    "hops": "hops",
    "labelled_by": "labelled by, labeled by",
}
_OF_CONTEXT = {
    "where": "where",
    "history": "history, chat history, conversation history",
    "conversation": "conversation, conversation id, session id, thread id, chat id",
}
# These are fields only in a log of conversations. A row of one with `role` is a single message.
_OF_LOGS = {
    "turn": "turn, turn number, turn index",
    "role": "role, speaker",
    "response": "response, reply, assistant, output, model answer, system answer",
}
_MESSAGE_NAMES = ["content", "message", "text"]
# A program that writes JSON may mean anything by these.
_IN_SPREADSHEETS = {
    "id": "#, no, number, question number",
    "question": "q",
    "answer": "answers, expected, gold",
    "document": "documents, file, file name, filename, source file, pdf, source, arquivo, ficheiro",
    "kind": "type, category, tipo",
}


def plain_name(header: str) -> str:
    """Return a header's words without case, accents, punctuation, or a remark in brackets."""
    # `goldAnswer` and `questionID` are two words each.
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-zD])|\s\(.*\)", " ", header.strip())
    decomposed = unicodedata.normalize("NFKD", spaced.lower())
    letters = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(re.findall(r"[^\W_]+|^#$", letters))


@cache
def find_fields(headers: tuple[str, ...], spreadsheet: bool) -> dict[str, int]:
    """Return the position of each field of a question that the headers name."""
    names = [plain_name(header) for header in headers]
    fields = {}

    def look_for(field: str, synonyms: list[str]) -> None:
        present = [synonym for synonym in synonyms if synonym in names]
        if present:
            fields[field] = names.index(present[0])

    for field, known in (_NAMES | _OF_CONTEXT).items():
        synonyms = known.split(", ")
        if spreadsheet and field in _IN_SPREADSHEETS:
            synonyms += _IN_SPREADSHEETS[field].split(", ")
        look_for(field, synonyms)

    if "conversation" in fields:
        for field, known in _OF_LOGS.items():
            look_for(field, known.split(", "))
        if "role" in fields and "question" not in fields:
            look_for("question", _MESSAGE_NAMES)
        else:
            fields.pop("role", None)  # beside a column of questions, it is the asker's job
    return fields


def check_headers(headers: Sequence[str], fields: dict[str, int]) -> None:
    """Raise `ValueError` if a header repeats a field, or looks like a misspelling of one that is missing.

    Other fields are the user's own business, but a misspelt or a second `answer` would go unscored.
    """
    taken = {plain_name(headers[index]) for index in fields.values()}
    for index, header in enumerate(headers):
        if index in fields.values():
            continue
        if plain_name(header) in taken:
            raise ValueError(f"`{header}` is there twice.")
        meant = get_close_matches(plain_name(header), _NAMES.keys() - fields.keys(), n=1, cutoff=0.8)
        if meant:
            raise ValueError(f"unknown field `{header}`. Did you mean `{meant[0]}`?")
