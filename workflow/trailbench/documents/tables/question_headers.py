"""The names that people give to the fields of a question."""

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
    """Without case, accents, punctuation, or a remark in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-zD])|\s\(.*\)", " ", header.strip())
    letters = "".join(each for each in unicodedata.normalize("NFKD", spaced.lower()) if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+|^#$", letters))


@cache
def find_fields(headers: tuple[str, ...], spreadsheet: bool) -> dict[str, int]:
    """The position of each field that is there."""
    names, fields = [plain_name(header) for header in headers], {}
    for field, known in _NAMES.items():
        more = _IN_SPREADSHEETS.get(field, "") if spreadsheet else ""
        if name := next((name for name in f"{known}, {more}".split(", ") if name and name in names), None):
            fields[field] = names.index(name)
    return fields


def check_headers(headers: Sequence[str], fields: dict[str, int]) -> None:
    """Other fields are the user's own business, but a misspelt or a second `answer` would go unscored."""
    taken = {plain_name(headers[index]) for index in fields.values()}
    for index, header in enumerate(headers):
        if index in fields.values():
            continue
        if plain_name(header) in taken:
            raise ValueError(f"`{header}` is there twice.")
        if meant := get_close_matches(plain_name(header), _NAMES.keys() - fields.keys(), n=1, cutoff=0.8):
            raise ValueError(f"unknown field `{header}`. Did you mean `{meant[0]}`?")
