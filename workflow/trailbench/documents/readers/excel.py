"""A workbook: every sheet as text under its name, and as a table to query."""

from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from typing import TYPE_CHECKING

from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import Reader
from trailbench.documents.tables.grids import Located, Parted, in_pairs, part
from trailbench.documents.tables.stacks import stacked
from trailbench.records.documents import Document, Reading

if TYPE_CHECKING:
    from trailbench.documents.tables.workbooks import Worksheet


def read(path: Path, reading: Reading) -> Document:
    from trailbench.documents.tables.workbooks import read_sheets

    every = read_sheets(path, reading)
    sheets = [sheet for each in every if (sheet := each.visible()).cells or sheet.uncalculated]
    sections, tables = [f"# {path.stem}"], []  # or a lone sheet's name would be taken for the title
    for sheet in sheets:
        found = list(_tables(sheet))
        texts = [seen.markdown() for seen, _ in found] or [""]
        texts[0] = f"## {sheet.name}\n{texts[0]}".strip()
        sections.append("\n\n".join(texts))
        tables += [
            Located(exact.table(), text[:200], sheet.name) for (_, exact), text in zip(found, texts, strict=False)
        ]
    document = parted("\n\n".join(sections), tables, sheets=list(accumulate(len(each) + 2 for each in sections[:-1])))
    if uncalculated := sum(len(sheet.uncalculated) for sheet in sheets):
        document.caveats["formulas without values"] = (
            f"{uncalculated} cells are read as their formulas. Open the workbook in a spreadsheet program and save it."
        )
    if hidden := [sheet.name for sheet in every if sheet.hidden]:
        document.caveats["hidden text left out"] = (
            f"Hidden cells of {', '.join(hidden)}. Unhide them to have them read."
        )
    return document


def _tables(sheet: "Worksheet") -> Iterator[tuple[Parted, Parted]]:
    """Each as it is shown, and with the digits that its formats hide."""
    shown, exact, bold = sheet.grids()
    emphasised = {
        down
        for down, row in enumerate(shown)
        if any(row) and all((down, across) in bold for across, cell in enumerate(row) if cell)
    }
    for rows in stacked(shown, emphasised):
        if not any(map(any, shown[rows])):
            continue
        cells = product(range(len(shown[rows])), range(len(shown[0])))
        labels = {(down, across) for down, across in cells if (rows.start + down, across) in bold}
        if pairs := in_pairs(shown[rows], labels):
            yield part(pairs, None), part(in_pairs(exact[rows], labels) or pairs, None)
            continue
        marked = int(rows.start in emphasised and all(shown[rows.start]) and len(shown[rows.start]) == 2)
        seen = part(shown[rows], marked)
        yield seen, Parted([], seen.header, part(exact[rows], marked).body)


READER = Reader((".xlsx", ".xlsm"), read, has_tables=True)
