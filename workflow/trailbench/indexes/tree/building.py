"""From a file to its tree, with no model."""

import time
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from trailbench.documents.isolation import UnreadableError, guarded
from trailbench.documents.pdf.fallbacks import read_scans, reread_right_to_left
from trailbench.documents.pdf.layout import read_layout
from trailbench.documents.readers.collection import is_many, read_collection
from trailbench.documents.readers.registry import reader_of
from trailbench.indexes.tree.describing import describe
from trailbench.indexes.tree.markdown import markdown_outline
from trailbench.indexes.tree.optimiser import cover, merge
from trailbench.indexes.tree.outline import outline
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.records.documents import USUAL_READING, Reading, Source
from trailbench.records.pdf_layout import PdfLayout, TextLine
from trailbench.records.trees import Node, Tree, walk

BODY_SIZE = 10.0


def build_trees(source: Source, reading: Reading = USUAL_READING) -> list[Tree]:
    if not is_many(source):
        return [replace(build_tree(source, reading), document=source.id)]
    trees = []
    for document in read_collection(Path(source.path)):
        summary = extract_summary(document.pages[0][len(document.title) :].splitlines()) or document.title
        node = Node(
            document.title or "Whole document",
            1,
            1,
            summary,
            generated=not document.title,
            source="label" if document.title else "gap",
        )
        trees.append(Tree([node], 1, document.id))
    return trees


def build_tree(source: Source, reading: Reading = USUAL_READING) -> Tree:
    path = Path(source.path)
    try:
        return guarded(lambda: _timed_tree(path, reading), path, reading, "outlining", reader_of(path).isolated)
    except UnreadableError as error:
        return Tree([], error=str(error))


def _timed_tree(path: Path, reading: Reading) -> Tree:
    start = time.process_time()
    tree = _paged_tree(path, reading) if reader_of(path).paged else _text_tree(path, reading)
    tree.seconds = time.process_time() - start
    return tree


def _text_tree(path: Path, reading: Reading) -> Tree:
    document = reader_of(path).read(path, reading)
    parts = document.pages

    def summarise(first: int, last: int) -> str:
        return extract_summary("".join(parts[first - 1 : last]).splitlines())

    nodes = markdown_outline(parts) if document.markdown else []
    describe(nodes := cover(nodes, 1, len(parts), "Whole document", summarise), parts)
    return Tree(nodes, len(parts))


def _paged_tree(path: Path, reading: Reading) -> Tree:
    """A page that PDFium cannot read has its words from elsewhere, set as body text."""
    layout = read_layout(path, reading)
    texts = ["\n".join(line.text for line in sheet.lines) for sheet in layout.sheets]
    reread = reread_right_to_left(path, texts, reading) | read_scans(path, texts, reading)
    for number, text in reread.items():
        sheet, lines = layout.sheets[number - 1], text.splitlines()
        if len(lines) == len(sheet.lines):
            sheet.lines = [replace(line, text=words, lead=0) for line, words in zip(sheet.lines, lines, strict=True)]
        else:
            step = min(BODY_SIZE * 1.2, sheet.height * 0.7 / (len(lines) or 1))
            tops = (sheet.height * 0.15 + index * step for index in count())
            sheet.lines = [
                TextLine(words, "", BODY_SIZE, False, False, 0.1, 0.9, top, top)
                for words, top in zip(lines, tops, strict=False)
            ]
    return pdf_tree(layout)


def pdf_tree(layout: PdfLayout) -> Tree:
    sheets = layout.sheets

    def summarise(first: int, last: int) -> str:
        return extract_summary(line.text for sheet in sheets[first - 1 : last] for line in sheet.lines)

    nodes = merge(outline(layout))
    nodes = cover(nodes, 1, len(sheets), "Preface" if nodes else "Whole document", summarise)
    for node in walk(nodes):
        node.summary = node.summary or summarise(node.start, node.end)
    describe(nodes, ["\n".join(line.text for line in sheet.lines) for sheet in sheets])
    return Tree(nodes, len(sheets))
