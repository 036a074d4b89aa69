"""Write tables as CSV files that a spreadsheet can open safely."""

import csv
import io
from collections.abc import Sequence

from msgspec.structs import astuple

from trailbench.analysis.rows import ROW_TYPES, Tables
from trailbench.analysis.tables import TABLE_NAMES
from trailbench.layout import TABLES
from trailbench.storage import write_bytes


def write_csvs(tables: Tables, names: Sequence[str] = TABLE_NAMES) -> None:
    """Write a CSV file for each of the named tables."""
    for name in names:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(ROW_TYPES[name].__struct_encode_fields__)
        for row in getattr(tables, name):
            writer.writerow([cell(value) for value in astuple(row)])
        write_bytes(TABLES / f"{name}.csv", text.getvalue().encode())


def cell(value: object) -> object:
    """Return a value for a CSV file. A float is rounded, and text that a spreadsheet would run gets a leading quote."""
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, str) and _may_be_formula(value):
        return f"'{value}"
    return value


def _may_be_formula(text: str) -> bool:
    return text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(("=", "+", "-", "@"))
