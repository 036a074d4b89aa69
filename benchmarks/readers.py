"""Our readers beside the well-kept ones: small cases, reading order, rows of tables, and CPU time.

usage: python benchmarks/readers.py CASES_FOLDER FINANCEBENCH_FOLDER [READER ...]

Each folder of CASES_FOLDER has files and an `expect.json` of patterns that their text has and lacks.
Install the peers first: pip install pdf-inspector liteparse pypandoc-binary docling
"""

import json
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import pypdfium2
import yaml
from reportlab.pdfgen.canvas import Canvas

TIMED_FILINGS = 6
Read = Callable[[Path], list[str]]


def bare(path: Path) -> list[str]:
    with pypdfium2.PdfDocument(path) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


def ours(path: Path) -> list[str]:
    from trailbench.documents.readers.registry import reader_of
    from trailbench.records.documents import Reading

    return reader_of(path).read(path, Reading(ocr="scan" in str(path))).pages


def inspector(path: Path) -> list[str]:
    return [page.markdown for page in import_module("pdf_inspector").extract_pages_markdown(str(path)).pages]


def liteparse(path: Path) -> list[str]:
    options = {"output_format": "markdown", "extract_form_fields": True, "keep_headers_footers": True}
    parser = import_module("liteparse").LiteParse(ocr_enabled=False, quiet=True, max_pages=20_000, **options)
    return [page.markdown for page in parser.parse(str(path)).pages]


def pandoc(path: Path) -> list[str]:
    return [import_module("pypandoc").convert_file(str(path), "markdown", extra_args=["--wrap=none"])]


@cache
def _converter() -> Any:
    return import_module("docling.document_converter").DocumentConverter()


def docling(path: Path) -> list[str]:
    return [_converter().convert(path).document.export_to_markdown()]


READERS: dict[str, tuple[Read, tuple[str, ...]]] = {
    "pypdfium2": (bare, (".pdf",)),
    "trailbench": (ours, (".pdf", ".docx")),
    "pdf-inspector": (inspector, (".pdf",)),
    "liteparse": (liteparse, (".pdf",)),
    "pandoc": (pandoc, (".docx",)),
    "docling": (docling, (".docx", ".pdf")),
}


def text_of(read: Read, path: Path) -> str:
    return " ".join(" ".join(read(path)).split())


def cases(read: Read, suffix: str, folder: Path) -> str:
    missed, count = [], 0
    for file in sorted(folder.glob("*/expect.json")):
        for name, wanted in json.loads(file.read_text()).get("text", {}).items():
            if name.endswith(suffix):
                text, count = text_of(read, file.parent / name), count + 1
                if not all(re.search(one, text) for one in wanted["has"]) or any(
                    re.search(one, text) for one in wanted["lacks"]
                ):
                    missed.append(file.parent.name)
    return f"{count - len(missed)} of {count}; missed: {', '.join(missed) or 'none'}"


def reading_order(read: Read, scratch: Path) -> str:
    """Pages of two and three columns under a title, drawn column by column and row by row."""
    draw, right = random.Random(0), []
    words = "the tide rose over a wall while two boats waited for their crews to return with fuel".split()  # noqa: SIM905
    for columns, by_row, rows in [(c, b, r) for c in (2, 3) for b in (False, True) for r in (8, 20, 45)]:
        canvas, width, lines = Canvas(str(path := scratch / "columns.pdf")), 500 / columns, {}
        canvas.drawCentredString(300, 800, "Notes from the harbour office for the season")
        canvas.setFontSize(9)
        for column in range(columns):
            for row in range(rows):
                line = ""
                while canvas.stringWidth(longer := f"{line} {draw.choice(words)}".strip()) < width - 18:
                    line = longer
                lines[column, row] = line
        for column, row in sorted(lines, key=lambda place: place[::-1] if by_row else place):
            canvas.drawString(50 + column * width, 770 - 11 * row, lines[column, row])
        canvas.save()
        right.append(" ".join(lines.values()) in text_of(read, path))
    return f"{sum(right)} of {len(right)} pages"


def rows_kept(read: Read, filings: Path, scratch: Path) -> str:
    """The cells of table_cells.yaml that stand on one line with their row's label."""
    kept = []
    for filing, cells in yaml.safe_load((Path(__file__).parent / "table_cells.yaml").read_text()).items():
        for page, figure, words, _ in cells:
            with pypdfium2.PdfDocument(filings / f"{filing}.pdf") as pdf, pypdfium2.PdfDocument.new() as part:
                part.import_pages(pdf, [page - 1])
                part.save(path := scratch / "page.pdf")
            lines = (" ".join(line.lower().split()) for line in read(path)[0].splitlines())
            kept.append(any(figure in line and words.lower() in line for line in lines))
    return f"{sum(kept)} of {len(kept)}"


def cpu_seconds(read: Read, filings: Path) -> float:
    start = time.process_time()
    for path in sorted(filings.glob("*.pdf"))[::7][:TIMED_FILINGS]:
        read(path)
    return time.process_time() - start


def main(folder: Path, filings: Path, names: list[str]) -> None:
    least = cpu_seconds(bare, filings)
    for name in names or READERS:
        read, suffixes = READERS[name]
        with tempfile.TemporaryDirectory() as scratch:
            for suffix in suffixes:
                print(f"{name}, {suffix} cases: {cases(read, suffix, folder)}", flush=True)
            if ".pdf" in suffixes:
                print(f"{name}, reading order: {reading_order(read, Path(scratch))}")
                print(f"{name}, cells beside their label: {rows_kept(read, filings, Path(scratch))}")
                print(f"{name}, CPU time against a bare pypdfium2 loop: {cpu_seconds(read, filings) / least:.2f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) / "pdfs", sys.argv[3:])
