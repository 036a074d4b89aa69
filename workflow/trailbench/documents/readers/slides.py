"""Reads a PowerPoint file. A slide is a page, with its notes, its tables, its charts' data and its pictures' words."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from trailbench.documents.archives import check_archive
from trailbench.documents.pictures.marking import marked_figure
from trailbench.documents.readers.reader import FormatReader
from trailbench.documents.tables.grids import Grid, as_text, split_grid
from trailbench.records.documents import Document, PageTable, Reading

# A smaller picture, as a share of its slide, is a logo or an icon.
LEAST_SHARE = 0.04


def read(path: Path, reading: Reading) -> Document:
    """Read every slide. A hidden one keeps its number, and has no text."""
    import pptx

    check_archive(path, reading)
    deck = pptx.Presentation(str(path))
    document = Document("", "", [], markdown=True)
    hidden = []
    for number, slide in enumerate(deck.slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(str(number))
            document.pages.append("")
        else:
            document.pages.append("\n\n".join(filter(None, _blocks(deck, slide, number, document, reading))))
    if hidden:
        document.caveats["hidden text left out"] = f"Hidden slides: {', '.join(hidden)}. Unhide them to have them read."
    return document


def picture(path: Path, number: int, side: int, reading: Reading) -> Any:
    """Return a slide's largest picture. The slide itself cannot be drawn without PowerPoint."""
    import pptx

    deck: Any = pptx.Presentation(str(path))
    shapes = [shape for shape in _shapes(deck.slides[number - 1].shapes) if _is_figure(shape, deck)]
    image = _image_of(max(shapes, key=_area)) if shapes else None
    if image:
        image.thumbnail((side, side))
    return image


def _blocks(deck: Any, slide: Any, number: int, document: Document, reading: Reading) -> Iterator[str]:
    """Yield the text of each thing on a slide, and add its tables and figures to the document."""
    from trailbench.documents.office_charts import read_chart

    def table(grid: Grid, header_count: int, title: str = "") -> str:
        parts = split_grid(grid, header_count)
        if parts.body:
            found = parts.table()
            document.tables.append(PageTable(found.columns, found.rows, number, title, embedded=True))
        return parts.markdown()

    title = slide.shapes.title
    if title is not None and title.text.strip():
        yield f"# {' '.join(title.text.split())}"
    for shape in _shapes(slide.shapes):
        if getattr(shape, "has_table", False):
            yield table(_grid(shape.table), int(shape.table.first_row))
        elif getattr(shape, "has_chart", False):
            name, rows = read_chart(shape.chart.part.blob)
            yield as_text(f"Chart: {name}".removesuffix(": ")) + "\n" + table([[*row] for row in rows], 1, name)
        elif _is_figure(shape, deck):
            document.figure_pages = sorted({*document.figure_pages, number})
            yield as_text(marked_figure(_words_in(shape, reading)))
        elif shape.has_text_frame and shape != title:
            yield _text(shape.text_frame)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and notes.text.strip():
        yield f"Notes: {_text(notes)}"


def _shapes(shapes: Any) -> Iterator[Any]:
    """Yield shapes from the top down, with those of each group in its place."""
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        else:
            yield shape


def _grid(table: Any) -> Grid:
    """Return a table's cells. A merged cell is repeated downwards, and has None to its right."""
    grid: Grid = [[" ".join(cell.text.split()) for cell in row.cells] for row in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if cell.is_merge_origin:
                for spanned in grid[top : top + cell.span_height]:
                    spanned[left : left + cell.span_width] = [grid[top][left], *[None] * (cell.span_width - 1)]
    return grid


def _text(frame: Any) -> str:
    return as_text(frame.text.replace("\v", "\n").replace("\xa0", " ").strip())


def _area(shape: Any) -> int:
    return int((shape.width or 0) * (shape.height or 0))


def _is_figure(shape: Any, deck: Any) -> bool:
    return hasattr(type(shape), "image") and _area(shape) >= LEAST_SHARE * deck.slide_width * deck.slide_height


def _image_of(shape: Any) -> Any:
    """Return a picture as a PIL image, or None if it is only linked, or is a drawing that PIL cannot open."""
    from PIL import Image

    from trailbench.documents.pictures.ocr import on_white

    with suppress(OSError, ValueError):
        return on_white(Image.open(io.BytesIO(shape.image.blob)))
    return None


def _words_in(shape: Any, reading: Reading) -> str:
    from trailbench.documents.pictures.ocr import read_picture

    image = _image_of(shape) if reading.ocr else None
    return read_picture(lambda: image, shape.image.sha1, reading.cache) if image else ""


READER = FormatReader((".pptx",), read, has_tables=True, picture=picture, pictures_are_whole=False)
