"""The tables of a Markdown file."""

from trailbench.documents.markdown import blocks
from trailbench.documents.tables.grids import Located
from trailbench.documents.tables.rows import to_table


def pipe_tables(text: str) -> list[Located]:
    tables: list[tuple[int, list[list[str]]]] = []
    in_cell = False
    for token in blocks(text) if "|" in text else ():
        if token.type == "table_open" and token.map:
            tables.append((token.map[0], []))
        elif token.type == "tr_open":
            tables[-1][1].append([])
        elif in_cell:
            tables[-1][1][-1].append(token.content.strip("*` "))
        in_cell = token.type in ("th_open", "td_open")
    lines = text.split("\n")
    return [Located(to_table(header, body), lines[line]) for line, (header, *body) in tables if body]
