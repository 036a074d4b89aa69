"""Table extraction on FinanceBench: a sample of cells against their labels, and CPU time against plain extraction.

usage: python benchmarks/tables.py FINANCEBENCH_FOLDER [--draw]

With --draw, it prints the figures that table_cells.yaml labels. The draw reads only the plain text.
"""

import json
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pypdfium2
import yaml

from harness import verdict
from trailbench.documents.pdf.structured.pages import structure
from trailbench.documents.pdf.text import read_pdf, tidy
from trailbench.records.documents import PageTable

SEED, DRAWN = 0, 105
STATEMENT = re.compile(r"consolidated\s+(balance\s+shee|statements?\s+of)", re.IGNORECASE)
FIGURE = re.compile(r"\(?\$?\(?(\d[\d,]*(?:\.\d+)?)\)?")
NO_FIGURE = re.compile(r"(19|20)\d\d,?|\d+,")
YEAR = re.compile(r"\b20\d\d\b")
WORD = re.compile(r"[^\W_]+")


def statement_pages(source: Path) -> dict[str, list[int]]:
    """The evidence pages that are headed as a financial statement."""
    lines = (source / "data/financebench_open_source.jsonl").read_text().splitlines()
    evidence = [item for line in lines for item in json.loads(line)["evidence"]]
    pages: dict[str, list[int]] = {}
    for filing, index in sorted({(item["doc_name"], item["evidence_page_num"]) for item in evidence}):
        if (path := source / "pdfs" / f"{filing}.pdf").exists():
            with pypdfium2.PdfDocument(path) as pdf:
                if STATEMENT.search(pdf[index].get_textpage().get_text_range()[:200]):
                    pages.setdefault(filing, []).append(index + 1)
    return pages


def draw(source: Path) -> None:
    """A figure from each filing in turn."""
    generator, piles = random.Random(SEED), []
    for filing, numbers in statement_pages(source).items():
        with pypdfium2.PdfDocument(source / "pdfs" / f"{filing}.pdf") as pdf:
            figures = [
                f"{filing}, page {number}: {match[1]} (word {position} of: {line})"
                for number in numbers
                for line in tidy(pdf[number - 1].get_textpage().get_text_range()).split("\n")
                for position, word in enumerate(line.split(), 1)
                if (match := FIGURE.fullmatch(word)) and not NO_FIGURE.fullmatch(match[1])
            ]
        piles.append(generator.sample(figures, 10))
    print(*[figure for turn in zip(*piles, strict=True) for figure in turn][:DRAWN], sep="\n")


def is_placed(figure: str, words: str, year: str, text: str, tables: list[PageTable]) -> bool:
    """It must be so both in a table and on one line of the text, under a header that has no other year."""
    return any(
        cell.strip("$()%") == figure
        and words.lower() in row[0].lower()
        and year in column
        and set(YEAR.findall(column)) <= {year}
        and any(line.startswith(row[0]) and f"| {column}: {cell} |" in f"{line} |" for line in text.split("\n"))
        for table in tables
        for row in table.rows
        for column, cell in zip(table.columns[1:], row[1:], strict=True)
    )


def timed(path: Path) -> tuple[list[str], list[str], list[PageTable], float, float]:
    """The plain pages, the structured pages, the tables, and the CPU seconds of each kind of text from the file."""
    start = time.process_time()
    plain = read_pdf(path, "pypdfium2")
    read = time.process_time()
    with pypdfium2.PdfDocument(path) as pdf:
        texts, tables = structure(pdf, plain)
    return plain, texts, tables, read - start, time.process_time() - start


def excerpt(path: Path, numbers: list[int], target: Path) -> Path:
    with pypdfium2.PdfDocument(path) as pdf, pypdfium2.PdfDocument.new() as part:
        part.import_pages(pdf, [number - 1 for number in numbers])
        part.save(target)
    return target


def main(source: Path) -> None:
    sample = yaml.safe_load((Path(__file__).parent / "table_cells.yaml").read_text())
    statements = statement_pages(source)
    placed, counts = [], Counter[str]()
    seconds = {"whole filings": [0.0, 0.0], "statement pages": [0.0, 0.0]}
    for path in sorted((source / "pdfs").glob("*.pdf")):
        plain, texts, tables, *whole = timed(path)
        spent = {"whole filings": whole}
        if path.stem in statements:
            with tempfile.TemporaryDirectory() as scratch:
                spent["statement pages"] = list(timed(excerpt(path, statements[path.stem], Path(scratch, "a.pdf")))[3:])
        for scope, pair in spent.items():
            seconds[scope] = [before + more for before, more in zip(seconds[scope], pair, strict=True)]
        for page, figure, words, year in sample.get(path.stem, []):
            placed.append(is_placed(figure, words, year, texts[page - 1], [t for t in tables if t.page == page]))
            if not placed[-1]:
                print(f"missed: {path.stem}, page {page}: {figure}, {words}, {year}")
        for before, after in zip(plain, texts, strict=True):
            lost = Counter(WORD.findall(before)) - Counter(WORD.findall(after))
            counts.update(pages=1, changed=before != after, lossy=bool(lost), before=len(before), after=len(after))
        counts["tables"] += len(tables)
    print(f"{counts['tables']} tables on {counts['changed']} of {counts['pages']} pages")
    print(f"the text grows {counts['after'] / counts['before']:.2f}x")
    verdict("pages that lose a word", str(counts["lossy"]), "none", not counts["lossy"])
    right = sum(placed)
    verdict("cells under the right label and year", f"{right} of {len(placed)}", "95%", right >= 0.95 * len(placed))
    for scope, (bare, ours) in seconds.items():
        verdict(f"CPU time, {scope}", f"{ours / bare:.2f}x of {bare:.1f} s", "at most 5x", ours <= 5 * bare)


if __name__ == "__main__":
    (draw if "--draw" in sys.argv else main)(Path(sys.argv[1]).resolve())
