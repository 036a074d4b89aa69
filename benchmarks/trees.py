"""The quality of trees built with no language model.

usage: python benchmarks/trees.py DATA_FOLDER WORK_FOLDER

DATA_FOLDER holds financebench/ and mixed-pdfs/. WORK_FOLDER keeps the run, so that a second is quick.
"""

import contextlib
import re
import sys
from pathlib import Path

import yaml

from harness import snakemake, verdict
from trailbench.config.roles import Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.indexes.tree.optimiser import without_splits
from trailbench.indexes.tree.quality import pages_over
from trailbench.indexes.tree.wording import squash
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.records.trees import Tree, walk
from trailbench.storage import read_lines
from trailbench.systems.base.system import Components

ITEMS = {"1": "business", "1A": "risk", "7": "management", "8": "financial"}
STATEMENT = re.compile(r"balancesheet|statements?of(financialposition|income|operations|earnings|cashflow)")


def coarse_share(components: Components, span: int) -> float:
    """By headings alone. With their splits, no node is over 5 pages."""
    trees = [
        Tree(without_splits(tree.nodes), tree.pages) for tree in map(components.trees.of, components.library.listed)
    ]
    return sum(len(pages_over(tree, span)) for tree in trees) / sum(tree.pages for tree in trees)


def titles_at(components: Components, page: Page) -> list[str]:
    nodes = walk(components.trees.of(page.document).nodes)
    return [squash(node.title) for node in nodes if node.start == page.page and not node.generated]


def named_sections(components: Components, questions: list[Question]) -> list[bool]:
    labels = yaml.safe_load(Path(__file__).with_name("item_pages.yaml").read_bytes())
    found = [
        any(title.startswith(f"item{number.lower()}{word}") for title in titles_at(components, Page(document, page)))
        for document, pages in labels.items()
        if document in components.library.listed
        for (number, word), page in zip(ITEMS.items(), pages, strict=True)
    ]
    statements = {page for each in questions if each.kind == "metrics-generated" for page in each.evidence or []}
    return found + [any(map(STATEMENT.search, titles_at(components, page))) for page in statements]


def unprinted_titles(components: Components) -> tuple[int, int]:
    nodes = [(name, node) for name in components.library.listed for node in walk(components.trees.of(name).nodes)]
    pages = {(name, node.start): "" for name, node in nodes}
    pages = {(name, number): squash(components.library.pages(name)[number - 1]) for name, number in pages}
    return sum(not node.generated and squash(node.title) not in pages[name, node.start] for name, node in nodes), len(
        nodes
    )


def measure(corpus: str) -> None:
    files, filings = CorpusFiles(corpus), corpus == "filings"
    components = Components(Library(files), SystemSettings(), Models(Runtime(cache="unused")))
    questions = read_lines(files.questions, Question)
    print(f"{corpus}: {len(components.library.listed)} documents")
    over_20, over_5 = coarse_share(components, 20), coarse_share(components, 5)
    verdict(
        "pages in a node over 20", f"{over_20:.1%}", "0%" if filings else "under 2%", over_20 <= 0.02 * (not filings)
    )
    verdict("pages in a node over 5", f"{over_5:.1%}", "under 4%", over_5 < 0.04)
    unprinted, nodes = unprinted_titles(components)
    verdict("titles neither printed nor marked", f"{unprinted} of {nodes}", "0", not unprinted)
    if filings:
        named = named_sections(components, questions)
        verdict("Items and statements", f"{sum(named)}/{len(named)}", "95%", sum(named) >= 0.95 * len(named))


def main(data: Path, work: Path) -> None:
    mixed = data / "mixed-pdfs"
    corpora = {
        "filings": {"format": "financebench", "source": str(data / "financebench")},
        "mixed": {
            "format": "folder",
            "documents": str(mixed / "documents"),
            "questions": str(mixed / "questions.jsonl"),
        },
    }
    work.mkdir(parents=True, exist_ok=True)
    snakemake(
        work,
        {"evaluate": list(corpora), "corpora": corpora, "systems": ["tree"]},
        "trees",
        *(str(CorpusFiles(name).questions) for name in corpora),
    )
    with contextlib.chdir(work):
        for corpus in corpora:
            measure(corpus)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
