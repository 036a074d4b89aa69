"""Finds the tables of a Markdown file."""

from trailbench.documents.markdown import blocks
from trailbench.documents.tables.grids import Located
from trailbench.documents.tables.rows import to_table


def pipe_tables(text: str) -> list[Located]:
    """Return the tables of a Markdown text that have rows below their header."""
    if "|" not in text:
        return []
    tables: list[tuple[int, list[list[str]]]] = []
    rows: list[list[str]] = []
    in_cell = False
    for token in blocks(text):
        if token.type == "table_open" and token.map:
            first_line, _ = token.map
            rows = []
            tables.append((first_line, rows))
        elif token.type == "tr_open":
            rows.append([])
        elif in_cell:
            rows[-1].append(token.content.strip("*` "))
        in_cell = token.type in ("th_open", "td_open")
    lines = text.split("\n")
    return [Located(to_table(header, body), lines[first_line]) for first_line, (header, *body) in tables if body]
