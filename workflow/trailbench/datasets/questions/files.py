"""The rows of a question file, be it JSONL, JSON, CSV or a workbook, with each field under its own name."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.jsonl import Row, parse_json, read_rows, read_text_file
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
    """The columns of one kind of file, such as a file of questions or of answers."""

    find: Callable[[tuple[str, ...], bool], dict[str, int]]
    """Returns the column of each known field, given the headers and whether they are a spreadsheet's."""
    main: str
    """The field that a row must name to be a header."""
    check: Callable[[Sequence[str], dict[str, int]], None] = lambda headers, fields: None
    """Raises `ValueError` if the headers cannot be used."""
    exact: tuple[str, ...] = ()
    """The fields for which a workbook's cell counts with all its digits, and not as it is shown."""


QUESTIONS = Form(find_fields, "question", check_headers)
MOST_TITLE_ROWS = 50
# A row with a cell longer than this is not a repeat of the header.
LONGEST_HEADER = 39
_EXCEL_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)")


def question_rows(path: Path, form: Form = QUESTIONS) -> Iterator[Row]:
    """Read the rows of a file, in the format that its suffix names. An unknown suffix is taken for JSONL."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise TrailbenchError(f"{path} is not of a format that trailbench reads. Save it as .xlsx or .csv.")
    if suffix in excel.READER.suffixes:
        sheets, formulas = _read_workbook(path, form)
        return _rows_of_sheets(path, sheets, formulas, form)
    if suffix in (".csv", ".tsv"):
        return _rows_of_sheets(path, {str(path): read_csv(path, form)}, set(), form)
    rows = _read_json(path, form) if suffix == ".json" else read_rows(path)
    return (_with_field_names(location, row, form) for location, row in rows)


def read_csv(path: Path, form: Form = QUESTIONS) -> Cells:
    """Read a CSV file by the delimiter that gives the best header. No row may be longer than that header."""
    text = read_text_file(path)
    delimiter = max(DELIMITERS, key=lambda candidate: _count_known_fields(text, candidate, form))
    rows = {}
    try:
        for number, row in enumerate(checked_cells(text, delimiter), 1):
            rows[number] = [cell.strip() for cell in row]
    except ValueError as error:
        raise TrailbenchError(f"{path}, {error}.") from error
    header_row, fields = find_header(rows, form)
    if not fields:
        return rows
    width = len(rows[header_row])
    for number, row in rows.items():
        if number > header_row and any(row[width:]):
            raise TrailbenchError(
                f"{path}, row {number}: it has more cells than the header. "
                f"Put quotation marks around a cell that holds {delimiter!r}."
            )
    return rows


def _count_known_fields(text: str, delimiter: str, form: Form) -> int:
    """Count the fields that a CSV file's header names, if the file is split at this delimiter."""
    rows: Cells = {}
    with suppress(csv.Error):
        for number, row in enumerate(islice(split_cells(text, delimiter), MOST_TITLE_ROWS)):
            rows[number] = row
    _, fields = find_header(rows, form)
    return len(fields)


def find_header(rows: Cells, form: Form = QUESTIONS) -> tuple[int, dict[str, int]]:
    """Return the number of the header's row and the column of each field, or `(0, {})` if there is no header.

    The header is the first row that names the main field and another, or else the first that names the main field.
    """
    filled_rows = [number for number, row in rows.items() if any(row)]
    candidates = []
    for number in filled_rows[:MOST_TITLE_ROWS]:
        fields = form.find(tuple(rows[number]), True)
        if form.main in fields:
            candidates.append((number, fields))
    for number, fields in candidates:
        if len(fields) > 1:
            return number, fields
    return candidates[0] if candidates else (0, {})


def _read_workbook(path: Path, form: Form) -> tuple[dict[str, Cells], set[str]]:
    """Return the cells of each sheet by the sheet's location, and the formulas that have no calculated value."""
    from trailbench.documents.tables.workbooks import read_sheets

    try:
        sheets = read_sheets(path, USUAL_READING)
    except OSError as error:
        raise TrailbenchError(f"{path} cannot be read: {error.strerror}.") from error
    except UnreadableError as error:
        raise TrailbenchError(f"{path} cannot be read: {error}.") from error
    cells = {}
    formulas: set[str] = set()
    for sheet in sheets:
        rows = {}
        for number, row in sheet.grid().items():
            rows[number] = [(cell or "").replace("\r\n", "\n") for cell in row]
        header_row, fields = find_header(rows, form)
        exact_columns = [column for field, column in fields.items() if field in form.exact]
        for number, row in sheet.grid(rounded=False).items() if exact_columns else ():
            for column in exact_columns if number > header_row and number in rows else ():
                rows[number][column] = row[column] or ""
        cells[f"{path}, sheet {sheet.name}"] = rows
        formulas.update(sheet.uncalculated.values())
    return cells, formulas


def _rows_of_sheets(path: Path, sheets: dict[str, Cells], formulas: set[str], form: Form) -> Iterator[Row]:
    """Yield the rows of every sheet that has a header."""
    headers = {name: find_header(rows, form) for name, rows in sheets.items()}
    most_fields = max((len(fields) for _, fields in headers.values()), default=0)
    if most_fields == 0:
        raise TrailbenchError(f"{path}: no row is a header with a column named `{form.main}`.")
    # A sheet of instructions may well name the question, but no other field beside it.
    least_fields = min(2, most_fields)
    for name, (header_row, fields) in headers.items():
        if len(fields) < least_fields:
            continue
        header = sheets[name][header_row]
        _check_headers(f"{name}, row {header_row}", header, fields, form)
        for number, cells in sheets[name].items():
            row = {field: cells[index] for field, index in fields.items() if index < len(cells) and cells[index]}
            if number <= header_row or not row or _repeats_header(cells, fields, form):
                continue
            location = f"{name}, row {number}"
            _check_cells(location, row, formulas, form)
            yield location, {"id": UNNAMED, **row, OTHER: _other_columns(header, cells, fields)}


def _check_cells(location: str, row: dict[str, str], formulas: set[str], form: Form) -> None:
    """Refuse a spreadsheet's row that lacks its question, or has a formula with no value."""
    if form is QUESTIONS and "question" not in row and "role" not in row:
        raise TrailbenchError(f"{location}: the question is empty.")
    for field, cell in row.items():
        if cell in formulas or _EXCEL_ERROR.fullmatch(cell):
            raise TrailbenchError(
                f"{location}: the {field} is `{cell}`, a formula with no value. "
                "Calculate it in a spreadsheet program, and save the file."
            )


def _other_columns(headers: Sequence[str], values: Sequence[object], fields: dict[str, int]) -> dict[str, str]:
    """Return a row's filled cells that are no known field, by their headers."""
    columns = {}
    for index, (header, value) in enumerate(zip(headers, values, strict=False)):
        if index in fields.values() or not header or not isinstance(value, str | int):
            continue
        text = str(value).strip()
        if text:
            columns[header.strip()] = text
    return columns


def _repeats_header(cells: list[str], fields: dict[str, int], form: Form) -> bool:
    """Say whether a row is the header again, as happens where files were joined."""
    if any(len(cell) > LONGEST_HEADER for cell in cells):
        return False
    return form.find(tuple(cells), True) == fields


def _read_json(path: Path, form: Form) -> Iterator[Row]:
    """Yield the rows of a .json file, which may hold a list, an object around a list, one question, or JSONL."""
    try:
        content = parse_json(read_text_file(path))
    except RecursionError:
        raise TrailbenchError(f"{path}: it is nested too deeply.") from None
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise TrailbenchError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
        yield from read_rows(path)
        return
    if isinstance(content, dict):
        content = _questions_in_object(content, form)
    if not isinstance(content, list):
        raise TrailbenchError(f"{path} must hold a list of questions, or an object with one such list.")
    for number, row in enumerate(content, 1):
        if not isinstance(row, dict):
            raise TrailbenchError(f"{path}, item {number}: each question must be one JSON object.")
        yield f"{path}, item {number}", row


def _questions_in_object(content: dict[str, object], form: Form) -> list[object] | None:
    """Return an object's one list of questions, or else the object in a list if it is a question itself."""
    lists = [value for value in content.values() if isinstance(value, list) and value]
    question_lists = [items for items in lists if _is_question(items[0], form)]
    if len(question_lists) == 1:
        return question_lists[0]
    if _is_question(content, form):
        return [content]
    return None


def _is_question(value: object, form: Form) -> bool:
    return isinstance(value, dict) and form.main in form.find(tuple(value), False)


def _with_field_names(location: str, row: dict[str, object], form: Form) -> Row:
    """Rename the keys of a JSON object to the fields that they stand for, and gather the rest under `OTHER`."""
    keys = list(row)
    values = list(row.values())
    fields = form.find(tuple(keys), False)
    _check_headers(location, keys, fields, form)
    renamed = {field: values[index] for field, index in fields.items()}
    renamed[OTHER] = _other_columns(keys, values, fields)
    return location, renamed


def _check_headers(location: str, headers: list[str], fields: dict[str, int], form: Form) -> None:
    """Run the form's check, and put the location before its message."""
    try:
        form.check(headers, fields)
    except ValueError as error:
        raise TrailbenchError(f"{location}: {error}") from None
