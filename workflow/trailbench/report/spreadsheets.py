"""Tables as CSV files that a spreadsheet can open safely."""

import csv
import io
from collections.abc import Sequence

from msgspec.structs import astuple

from trailbench.analysis.rows import ROW_TYPES, Tables
from trailbench.analysis.tables import TABLE_NAMES
from trailbench.layout import TABLES
from trailbench.storage import write_bytes


def write_csvs(tables: Tables, names: Sequence[str] = TABLE_NAMES) -> None:
    for name in names:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(ROW_TYPES[name].__struct_encode_fields__)
        writer.writerows(map(cell, astuple(row)) for row in getattr(tables, name))
        write_bytes(TABLES / f"{name}.csv", text.getvalue().encode())


def cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, str) and (value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(tuple("=+-@"))):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return value
