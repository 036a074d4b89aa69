"""Rows of cells: a table to query, and its rows as text."""

import re
from collections import Counter
from collections.abc import Iterable

from trailbench.records.documents import Table
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import SUPERSCRIPTS, parse_number

# Leading zeros mark a code, and fifteen digits are all that a float keeps.
_NUMBER = re.compile(r"([-+]?)(?!0\d|\d{16})(\d[\d., ]*)([eE][-+]?\d{1,2})?", re.ASCII)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "nan", "null")
_SIGNS = str.maketrans("−－０１２３４５６７８９．，", "--0123456789.,", "$€£¥%￥％")
_BRACKETED = re.compile(r"\(\s*(.*?)\s*\)")
# What a spreadsheet shows for a formula that fails, in any language: #DIV/0!, #NAME?, #N/A, #NV.
_ERROR = re.compile(r"#(?:[^\s#]{2,12}[!?]|N/?[ADBV]|GETTING_DATA|#{2,})|Err:\d{3}")
# Struck text, and a footnote's mark. What is raised after 2 or 10 alone is an exponent.
_NO_PART = re.compile(rf"~~.*?~~|(?<!^10)(?<!^2)(?<![{SUPERSCRIPTS}˒])[{SUPERSCRIPTS}˒]+$")
_UNIT = re.compile(
    r"(?:(?<=^)|(?<=^[-(]))(?:[A-Z]{1,2}\$|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|BRL|INR|SEK|NOK|DKK|[₹₩₪₺₽])"
    r"|(?<=\d )(?![A-Z][a-z]{2})[^\W\d_]{1,6}(?=\)?$)"
)


def header_row(rows: list[list[str]]) -> int:
    """The first that is more than half full. Titles stand above it. No row may end in an empty cell."""
    usual = usual_width(rows)
    return next((index for index, row in enumerate(rows) if 2 * sum(map(bool, row)) > usual), 0)


def to_table(header: list[str], body: list[list[str]]) -> Table:
    # A last row of totals is there to read, and would double every sum.
    totals = len(body) > 1 and re.fullmatch(r"(grand )?totals?:?", next(filter(None, body[-1]), ""), re.IGNORECASE)
    return Table(distinct(header), body[:-1] if totals else body)


def row_text(columns: list[str], row: list[str]) -> str:
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(columns, row, strict=True) if cell)


def is_missing(cell: str) -> bool:
    return cell.lower().strip("$€£¥ ") in _NOTHING or bool(_ERROR.fullmatch(cell))


def has_decimal_commas(cells: Iterable[str]) -> bool | None:
    """By the figures that can be read in one way alone, as 3,50 can and 1.500 cannot."""
    figures = {figure for cell in cells if ("," in cell or "." in cell) and (figure := _figure(_UNIT.sub("", cell)))}
    lead = sum(bool(_plain(figure, True)) - bool(_plain(figure, False)) for figure in figures)
    return lead > 0 if lead else None


def typed_column(
    cells: list[str], language: Language = "english", comma: bool | None = None
) -> tuple[str, list[str | None]]:
    """Its SQL type and values. It is numeric if all of it reads so with the likely decimal mark, or the other."""
    decimal_comma = has_decimal_comma(language) if comma is None else comma
    unit = unit_of(cells)
    figures = [_figure(_UNIT.sub("", cell) if unit else cell) for cell in cells]
    for mark in (decimal_comma, not decimal_comma):
        values = [figure and _plain(figure, mark) for figure in figures]
        if any(values) and "" not in values:
            return "REAL" if any(set(value or "") & set(".eE") for value in values) else "INTEGER", values
    return "TEXT", [cell or None for cell in cells]


def unit_of(cells: list[str]) -> str:
    """The currency's name or the unit that every figure carries."""
    units = ("".join(_UNIT.findall(cell)) for cell in cells if _figure(cell))
    first = next(units, "")
    return first if first and all(unit == first for unit in units) else ""


def _plain(figure: str, comma: bool) -> str:
    """As SQLite reads it, or empty if it is no number."""
    match = _NUMBER.fullmatch(figure)
    value = parse_number(match[2], comma, strict=True) if match else None
    return f"{match[1]}{value:f}{match[3] or ''}" if match and value is not None else ""


def _figure(cell: str) -> str | None:
    """Accountants put a negative figure in brackets."""
    if is_missing(cell := _NO_PART.sub("", cell).translate(_SIGNS).strip()):
        return None
    return f"-{match[1]}" if (match := _BRACKETED.fullmatch(cell)) else cell.replace("- ", "-", 1)


def usual_width(rows: list[list[str]]) -> int:
    return max(Counter(map(len, rows)).items(), key=lambda item: (item[1], item[0]))[0]


def distinct(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for number, name in enumerate(header, 1):
        name = name.replace("\0", "") or f"column_{number}"
        while name.lower() in names:
            name = f"{name}_{number}"
        names[name.lower()] = name
    return list(names.values())
