"""Recognises the names that people give to the fields of a question."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

# Each field's own name comes first, and an earlier name is preferred to a later one.
_NAMES = {
    "id": "id, question id, qid, q id, uid",
    "question": "question, question text, questions, query, pergunta, questao",
    "answer": "answer, gold answer, expected answer, correct answer, reference answer, ground truth, resposta",
    "document": "document, document id, document name, doc, doc id, doc name, source document, documento",
    "pages": "pages, page, page s, page number, page numbers, page no, evidence pages, evidence page, gold pages, "
    "source pages, source page, paginas, pagina",
    "evidence": "evidence",
    "kind": "kind, question type",
    "hops": "hops",
    "labelled_by": "labelled by, labeled by",
}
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
    for field, known in _NAMES.items():
        synonyms = known.split(", ")
        if spreadsheet and field in _IN_SPREADSHEETS:
            synonyms += _IN_SPREADSHEETS[field].split(", ")
        for synonym in synonyms:
            if synonym in names:
                fields[field] = names.index(synonym)
                break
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
