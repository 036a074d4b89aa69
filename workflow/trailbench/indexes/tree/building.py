"""Build a file's tree, with no model."""

import time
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
from trailbench.indexes.tree.rows import USUAL_BODY_SIZE, USUAL_LINE_SPACING
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.records.documents import USUAL_READING, Reading, Source
from trailbench.records.pdf_layout import PageLayout, PdfLayout, TextLine
from trailbench.records.trees import Node, Tree, walk


def build_trees(source: Source, reading: Reading = USUAL_READING) -> list[Tree]:
    """Build a tree for each document in a file. Only a collection has more than one document."""
    if not is_many(source):
        return [replace(build_tree(source, reading), document=source.id)]
    trees = []
    for document in read_collection(Path(source.path)):
        body = document.pages[0][len(document.title) :]
        summary = extract_summary(body.splitlines()) or document.title
        if document.title:
            node = Node(document.title, 1, 1, summary, source="label")
        else:
            node = Node("Whole document", 1, 1, summary, generated=True, source="gap")
        trees.append(Tree([node], 1, document.id))
    return trees


def build_tree(source: Source, reading: Reading = USUAL_READING) -> Tree:
    """Build the tree of a file that is one document. An unreadable file's tree has an error and no nodes."""
    path = Path(source.path)
    try:
        return guarded(lambda: _timed_tree(path, reading), path, reading, "outlining", reader_of(path).isolated)
    except UnreadableError as error:
        return Tree([], error=str(error))


def _timed_tree(path: Path, reading: Reading) -> Tree:
    """Build the file's tree, and record in it the processor time that this took."""
    start = time.process_time()
    tree = _paged_tree(path, reading) if reader_of(path).paged else _text_tree(path, reading)
    tree.seconds = time.process_time() - start
    return tree


def _text_tree(path: Path, reading: Reading) -> Tree:
    """Build the tree of a document that has no pages, whose parts stand in for them."""
    document = reader_of(path).read(path, reading)
    parts = document.pages

    def summarise(first: int, last: int) -> str:
        return extract_summary("".join(parts[first - 1 : last]).splitlines())

    nodes = markdown_outline(parts) if document.markdown else []
    nodes = cover(nodes, 1, len(parts), "Whole document", summarise)
    describe(nodes, parts)
    return Tree(nodes, len(parts))


def _paged_tree(path: Path, reading: Reading) -> Tree:
    """Build a PDF's tree. A page that PDFium cannot read gets its words from another reader."""
    layout = read_layout(path, reading)
    texts = _page_texts(layout)
    reread = reread_right_to_left(path, texts, reading) | read_scans(path, texts, reading)
    for number, text in reread.items():
        page = layout.sheets[number - 1]
        page.lines = _replacement_lines(page, text.splitlines())
    return pdf_tree(layout)


def _page_texts(layout: PdfLayout) -> list[str]:
    return ["\n".join(line.text for line in page.lines) for page in layout.sheets]


def _replacement_lines(page: PageLayout, texts: list[str]) -> list[TextLine]:
    """Put new texts in the page's own lines if there are as many, and else set them down the page as body text."""
    if len(texts) == len(page.lines):
        return [replace(line, text=text, lead=0) for line, text in zip(page.lines, texts, strict=True)]
    step = min(USUAL_BODY_SIZE * USUAL_LINE_SPACING, page.height * 0.7 / (len(texts) or 1))
    lines = []
    for index, text in enumerate(texts):
        top = page.height * 0.15 + index * step
        lines.append(
            TextLine(text, "", USUAL_BODY_SIZE, bold=False, italic=False, left=0.1, right=0.9, top=top, bottom=top)
        )
    return lines


def pdf_tree(layout: PdfLayout) -> Tree:
    """Build a tree from a PDF's layout: outline it, merge small sections, cover every page, and describe the nodes."""
    pages = layout.sheets

    def summarise(first: int, last: int) -> str:
        return extract_summary(line.text for page in pages[first - 1 : last] for line in page.lines)

    nodes = merge(outline(layout))
    nodes = cover(nodes, 1, len(pages), "Preface" if nodes else "Whole document", summarise)
    for node in walk(nodes):
        if not node.summary:
            node.summary = summarise(node.start, node.end)
    describe(nodes, _page_texts(layout))
    return Tree(nodes, len(pages))
