"""From a file to its tree, with no model."""

import time
from pathlib import Path

from trailbench.corpus.pdf import UnreadableError
from trailbench.corpus.pdf_layout import read_layout
from trailbench.corpus.text_files import MARKDOWN, SUFFIXES, read_text
from trailbench.records.documents import Source
from trailbench.records.trees import Tree, walk
from trailbench.records.typeset import Typeset
from trailbench.tree.optimiser import cover, merge
from trailbench.tree.outline import outline
from trailbench.tree.summaries import extract_summary


def build_tree(source: Source) -> Tree:
    start = time.process_time()
    try:
        tree = _tree(Path(source.path))
    except OSError as error:
        return Tree([], error=f"it cannot be opened: {error.strerror or 'No such file'}")
    except UnreadableError as error:
        return Tree([], error=str(error))
    tree.seconds = time.process_time() - start
    return tree


def _tree(path: Path) -> Tree:
    if path.suffix.lower() not in SUFFIXES:
        return pdf_tree(read_layout(path))
    text, nodes = read_text(path), []
    if path.suffix.lower() in MARKDOWN:
        from trailbench.tree.markdown import markdown_outline

        nodes = markdown_outline(text)
    return Tree(cover(nodes, 1, 1, "Whole document", lambda first, last: extract_summary(text.splitlines())), 1)


def pdf_tree(typeset: Typeset) -> Tree:
    sheets = typeset.sheets

    def summarise(first: int, last: int) -> str:
        return extract_summary(line.text for sheet in sheets[first - 1 : last] for line in sheet.lines)

    nodes = merge(outline(typeset))
    nodes = cover(nodes, 1, len(sheets), "Preface" if nodes else "Whole document", summarise)
    for node in walk(nodes):
        node.summary = node.summary or summarise(node.start, node.end)
    return Tree(nodes, len(sheets))
