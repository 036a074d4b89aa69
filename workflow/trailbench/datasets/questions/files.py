"""The rows of a question file, be it JSONL, JSON, CSV or a workbook, with each field under its own name."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.jsonl import Row, read_rows, read_text_file
from trailbench.documents.readers import excel
from trailbench.documents.tables.delimited import DELIMITERS, checked_cells, split_cells
from trailbench.documents.tables.question_headers import check_headers, find_fields
from trailbench.errors import TrailbenchError
from trailbench.records.documents import USUAL_READING

UNNAMED = object()
"""The id of a spreadsheet's row that has none."""
Cells = dict[int, list[str]]
"""Rows, by the numbers that a spreadsheet program shows."""

OTHER = "other columns"
"""The key of a row's cells that are no known field, by their headers."""


class Form(NamedTuple):
    """What a kind of file has for columns."""

    find: Callable[[tuple[str, ...], bool], dict[str, int]]
    main: str
    """The field that marks a header."""
    check: Callable[[Sequence[str], dict[str, int]], None] = lambda headers, fields: None


QUESTIONS = Form(find_fields, "question", check_headers)
MOST_TITLE_ROWS = 50
_EXCEL_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)")


def question_rows(path: Path, form: Form = QUESTIONS) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise TrailbenchError(f"{path} is not of a format that trailbench reads. Save it as .xlsx or .csv.")
    if suffix in excel.READER.suffixes:
        return _from_sheets(path, *_workbook(path), form)
    if suffix in (".csv", ".tsv"):
        return _from_sheets(path, {f"{path}": read_csv(path, form)}, set(), form)
    return (_named(*row, form) for row in (_json(path, form) if suffix == ".json" else read_rows(path)))


def read_csv(path: Path, form: Form = QUESTIONS) -> Cells:
    """The delimiter is the one that gives the best header. A row may not be longer than that."""
    text = read_text_file(path)

    def known(delimiter: str) -> int:
        rows: Cells = {}
        with suppress(csv.Error):
            rows.update(zip(range(MOST_TITLE_ROWS), split_cells(text, delimiter), strict=False))
        return len(find_header(rows, form)[1])

    delimiter = max(DELIMITERS, key=known)
    try:
        rows = {n: [cell.strip() for cell in row] for n, row in enumerate(checked_cells(text, delimiter), 1)}
    except ValueError as error:
        raise TrailbenchError(f"{path}, {error}.") from error
    start, fields = find_header(rows, form)
    for number, row in rows.items() if fields else ():
        if number > start and any(row[len(rows[start]) :]):
            raise TrailbenchError(
                f"{path}, row {number}: it has more cells than the header. "
                f"Put quotation marks around a cell that holds {delimiter!r}."
            )
    return rows


def find_header(rows: Cells, form: Form = QUESTIONS) -> tuple[int, dict[str, int]]:
    """The first row that names the question and another field, or else the question alone; and their columns."""
    opening = [(number, row) for number, row in rows.items() if any(row)][:MOST_TITLE_ROWS]
    headers = [(number, fields) for number, row in opening if form.main in (fields := form.find(tuple(row), True))]
    return max(headers, key=lambda header: len(header[1]) > 1, default=(0, {}))


def _workbook(path: Path) -> tuple[dict[str, Cells], set[str]]:
    from trailbench.documents.tables.workbooks import read_sheets

    try:
        sheets = read_sheets(path, USUAL_READING)
    except OSError as error:
        raise TrailbenchError(f"{path} cannot be read: {error.strerror}.") from error
    except UnreadableError as error:
        raise TrailbenchError(f"{path} cannot be read: {error}.") from error
    cells = {
        f"{path}, sheet {sheet.name}": {
            number: [(cell or "").replace("\r\n", "\n") for cell in row] for number, row in sheet.grid().items()
        }
        for sheet in sheets
    }
    return cells, {formula for sheet in sheets for formula in sheet.uncalculated.values()}


def _from_sheets(path: Path, sheets: dict[str, Cells], formulas: set[str], form: Form) -> Iterator[Row]:
    """Every sheet that has a header. One of instructions may well name the question, but no other field beside it."""
    headers = {name: find_header(rows, form) for name, rows in sheets.items()}
    if not (least := min(2, max((len(fields) for _, fields in headers.values()), default=0))):
        raise TrailbenchError(f"{path}: no row is a header with a column named `{form.main}`.")
    for name, (start, fields) in headers.items():
        if len(fields) < least:
            continue
        _check(f"{name}, row {start}", sheets[name][start], fields, form)
        for number, cells in sheets[name].items():
            row = {field: cells[index] for field, index in fields.items() if index < len(cells) and cells[index]}
            if number <= start or not row or _is_header(cells, fields, form):
                continue
            place = f"{name}, row {number}"
            if form is QUESTIONS and "question" not in row:
                raise TrailbenchError(f"{place}: the question is empty.")
            for field, cell in row.items():
                if cell in formulas or _EXCEL_ERROR.fullmatch(cell):
                    raise TrailbenchError(
                        f"{place}: the {field} is `{cell}`, a formula with no value. "
                        "Calculate it in a spreadsheet program, and save the file."
                    )
            yield place, {"id": UNNAMED, **row, OTHER: _others(sheets[name][start], cells, fields)}


def _others(headers: Sequence[str], values: Sequence[object], fields: dict[str, int]) -> dict[str, str]:
    return {
        header.strip(): text
        for index, (header, value) in enumerate(zip(headers, values, strict=False))
        if index not in fields.values() and isinstance(value, str | int) and header and (text := str(value).strip())
    }


def _is_header(cells: list[str], fields: dict[str, int], form: Form) -> bool:
    """It comes again where files were joined."""
    return max(map(len, cells)) < 40 and form.find(tuple(cells), True) == fields


def _json(path: Path, form: Form) -> Iterator[Row]:
    try:
        content = json.loads(read_text_file(path), parse_float=str)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise TrailbenchError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
        yield from read_rows(path)
        return
    if isinstance(content, dict):
        lists = [each for each in content.values() if isinstance(each, list) and each and _is_question(each[0], form)]
        content = lists[0] if len(lists) == 1 else [content] if _is_question(content, form) else None
    if not isinstance(content, list):
        raise TrailbenchError(f"{path} must hold a list of questions, or an object with one such list.")
    for number, row in enumerate(content, 1):
        if not isinstance(row, dict):
            raise TrailbenchError(f"{path}, item {number}: each question must be one JSON object.")
        yield f"{path}, item {number}", row


def _is_question(value: object, form: Form) -> bool:
    return isinstance(value, dict) and form.main in form.find(tuple(value), False)


def _named(place: str, row: dict[str, object], form: Form) -> Row:
    keys = list(row)
    fields = form.find(tuple(keys), False)
    _check(place, keys, fields, form)
    return place, {field: row[keys[index]] for field, index in fields.items()} | {
        OTHER: _others(keys, list(row.values()), fields)
    }


def _check(place: str, headers: list[str], fields: dict[str, int], form: Form) -> None:
    try:
        form.check(headers, fields)
    except ValueError as error:
        raise TrailbenchError(f"{place}: {error}") from None
