"""Turns rows of cells into a table to query, and into text."""

import re
from collections import Counter
from collections.abc import Iterable

from trailbench.records.documents import Table
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import SUPERSCRIPTS, parse_number

# Leading zeros show a code, and fifteen digits are all that a float keeps.
_NUMBER = re.compile(r"([-+]?)(?!0\d|\d{16})(\d[\d., ]*)([eE][-+]?\d{1,2})?", re.ASCII)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "nan", "null")
_SIGNS = str.maketrans("−－０１２３４５６７８９．，", "--0123456789.,", "$€£¥%￥％")
_BRACKETED = re.compile(r"\(\s*(.*?)\s*\)")
# What a spreadsheet shows for a formula that fails, in any language: #DIV/0!, #NAME?, #N/A, #NV.
_ERROR = re.compile(r"#(?:[^\s#]{2,12}[!?]|N/?[ADBV]|GETTING_DATA|#{2,})|Err:\d{3}")
# Struck text, and a footnote's number. What is raised after 2 or 10 alone is an exponent.
_NO_PART = re.compile(rf"~~.*?~~|(?<!^10)(?<!^2)(?<![{SUPERSCRIPTS}˒])[{SUPERSCRIPTS}˒]+$")
# A currency before a figure, as in `USD 5` or `(R$5)`, or a short unit after it, as in `5 kg` but not `5 Jan`.
_UNIT = re.compile(
    r"(?:(?<=^)|(?<=^[-(]))(?:[A-Z]{1,2}\$|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|BRL|INR|SEK|NOK|DKK|[₹₩₪₺₽])"
    r"|(?<=\d )(?![A-Z][a-z]{2})[^\W\d_]{1,6}(?=\)?$)"
)


def header_row(rows: list[list[str]]) -> int:
    """Return the index of the first row that is more than half full.

    Titles stand above it. No row may end in an empty cell.
    """
    usual = usual_width(rows)
    return next((index for index, row in enumerate(rows) if 2 * sum(map(bool, row)) > usual), 0)


def to_table(header: list[str], body: list[list[str]]) -> Table:
    """Make a table with distinct column names, and without a last row of totals, which would double every sum."""
    if len(body) > 1:
        last_label = next(filter(None, body[-1]), "")
        if re.fullmatch(r"(grand )?totals?:?", last_label, re.IGNORECASE):
            body = body[:-1]
    return Table(distinct(header), body)


def row_text(columns: list[str], row: list[str]) -> str:
    """Write a row as `column: cell; column: cell`, without its empty cells."""
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(columns, row, strict=True) if cell)


def is_missing(cell: str) -> bool:
    """Say whether a cell has no value: it is blank, a dash, `n/a` or a formula's error."""
    return cell.lower().strip("$€£¥ ") in _NOTHING or bool(_ERROR.fullmatch(cell))


def has_decimal_commas(cells: Iterable[str]) -> bool | None:
    """Say whether the cells' decimal mark is a comma, or return None if they do not tell.

    Only the figures count that can be read in one way alone, as 3,50 can and 1.500 cannot.
    """
    figures = {_figure(_UNIT.sub("", cell)) for cell in cells if "," in cell or "." in cell}
    with_comma = sum(1 for figure in figures if figure and _plain(figure, comma=True))
    with_point = sum(1 for figure in figures if figure and _plain(figure, comma=False))
    if with_comma == with_point:
        return None
    return with_comma > with_point


def typed_column(
    cells: list[str], language: Language = "english", comma: bool | None = None
) -> tuple[str, list[str | None]]:
    """Return a column's SQL type and values.

    It is numeric if all of it reads so with the likely decimal mark, or with the other.
    """
    decimal_comma = has_decimal_comma(language) if comma is None else comma
    unit = unit_of(cells)
    figures = [_figure(_UNIT.sub("", cell) if unit else cell) for cell in cells]
    for with_comma in (decimal_comma, not decimal_comma):
        values = [None if figure is None else _plain(figure, with_comma) for figure in figures]
        if any(values) and "" not in values:
            is_real = any(re.search("[.eE]", value) for value in values if value)
            return ("REAL" if is_real else "INTEGER"), values
    return "TEXT", [cell or None for cell in cells]


def unit_of(cells: list[str]) -> str:
    """Return the currency's name or the unit that every figure carries, or nothing if they differ."""
    units = ("".join(_UNIT.findall(cell)) for cell in cells if _figure(cell))
    first = next(units, "")
    return first if first and all(unit == first for unit in units) else ""


def _plain(figure: str, comma: bool) -> str:
    """Write a figure as SQLite reads it, or return nothing if it is no number."""
    match = _NUMBER.fullmatch(figure)
    if not match:
        return ""
    sign, digits, exponent = match.groups("")
    value = parse_number(digits, comma, strict=True)
    return "" if value is None else f"{sign}{value:f}{exponent}"


def _figure(cell: str) -> str | None:
    """Return a cell without its currency signs, footnotes and struck text, or None if it has no value."""
    cell = _NO_PART.sub("", cell).translate(_SIGNS).strip()
    if is_missing(cell):
        return None
    # Accountants put a negative figure in brackets.
    bracketed = _BRACKETED.fullmatch(cell)
    if bracketed:
        return f"-{bracketed[1]}"
    return cell.replace("- ", "-", 1)


def usual_width(rows: list[list[str]]) -> int:
    """Return the commonest number of cells in a row. A tie goes to the larger."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width))


def distinct(header: list[str]) -> list[str]:
    """Name every column, and add its number to a name that is taken, whatever the case."""
    names: dict[str, str] = {}
    for number, name in enumerate(header, 1):
        name = name.replace("\0", "") or f"column_{number}"
        while name.lower() in names:
            name = f"{name}_{number}"
        names[name.lower()] = name
    return list(names.values())
