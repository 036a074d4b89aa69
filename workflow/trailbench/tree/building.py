"""From a file to its tree, with no model."""

import time
from pathlib import Path

from msgspec.structs import replace

from trailbench.corpus.collections import is_many, read_collection
from trailbench.corpus.pdf import UnreadableError
from trailbench.corpus.pdf_layout import read_layout
from trailbench.corpus.text_files import MARKDOWN, SUFFIXES, read_text
from trailbench.records.documents import Source
from trailbench.records.trees import Node, Tree, walk
from trailbench.records.typeset import Typeset
from trailbench.tree.optimiser import cover, merge
from trailbench.tree.outline import outline
from trailbench.tree.summaries import extract_summary


def build_trees(source: Source) -> list[Tree]:
    if not is_many(source):
        return [replace(build_tree(source), document=source.id)]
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


def build_tree(source: Source) -> Tree:
    start = time.process_time()
    try:
        tree = _tree(Path(source.path))
    except OSError as error:
        return Tree([], error=f"it cannot be opened: {error.strerror or 'No such file'}")
    except UnreadableError as error:
        return Tree([], error=str(error))
    except Exception as error:  # PDFs are odd in ways without number, and one must not stop the run
        return Tree([], error=f"outlining it failed: {error!r}")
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
