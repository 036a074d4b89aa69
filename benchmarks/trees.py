"""The quality of trees built with no language model, and of the pages that the scout reads.

usage: python benchmarks/trees.py DATA_FOLDER WORK_FOLDER

DATA_FOLDER holds financebench/ and mixed-pdfs/. WORK_FOLDER keeps the run, so that a second is quick.
"""

import contextlib
import re
import statistics
import sys
from dataclasses import replace
from pathlib import Path

import yaml

from harness import EIGHT_PASSAGES, snakemake, verdict
from shortest_walk import walk_tokens
from trailbench.config.roles import Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.indexes.tree.quality import pages_over
from trailbench.indexes.tree.scout import Scout, Weights
from trailbench.indexes.tree.wording import squash
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.records.answers import Retrieval
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.records.gold import Question
from trailbench.records.trees import walk
from trailbench.storage import read_lines
from trailbench.systems import bm25
from trailbench.systems.base.system import Bench
from trailbench.text.tokens import count_tokens

ITEMS = {"1": "business", "1A": "risk", "7": "management", "8": "financial"}
STATEMENT = re.compile(r"balancesheet|statements?of(financialposition|income|operations|earnings|cashflow)")


def coarse_share(bench: Bench, span: int) -> float:
    trees = list(map(bench.trees.of, bench.library.listed))
    return sum(len(pages_over(tree, span)) for tree in trees) / sum(tree.pages for tree in trees)


def titles_at(bench: Bench, page: Page) -> list[str]:
    nodes = walk(bench.trees.of(page.document).nodes)
    return [squash(node.title) for node in nodes if node.start == page.page and not node.generated]


def named_sections(bench: Bench, questions: list[Question]) -> list[bool]:
    labels = yaml.safe_load(Path(__file__).with_name("item_pages.yaml").read_bytes())
    found = [
        any(title.startswith(f"item{number.lower()}{word}") for title in titles_at(bench, Page(document, page)))
        for document, pages in labels.items()
        if document in bench.library.listed
        for (number, word), page in zip(ITEMS.items(), pages, strict=True)
    ]
    statements = {page for each in questions if each.kind == "metrics-generated" for page in each.evidence or []}
    return found + [any(map(STATEMENT.search, titles_at(bench, page))) for page in statements]


def unprinted_titles(bench: Bench) -> tuple[int, int]:
    nodes = [(name, node) for name in bench.library.listed for node in walk(bench.trees.of(name).nodes)]
    pages = {(name, node.start): "" for name, node in nodes}
    pages = {(name, number): squash(bench.library.pages(name)[number - 1]) for name, number in pages}
    return sum(not node.generated and squash(node.title) not in pages[name, node.start] for name, node in nodes), len(
        nodes
    )


def found(questions: list[Question], readings: list[list[Passage]], label: str) -> tuple[int, int]:
    hits = [
        [page in pages_of(read) for page in each.evidence or []] for each, read in zip(questions, readings, strict=True)
    ]
    some, every = sum(map(any, hits)), sum(map(all, hits))
    tokens = statistics.mean(sum(count_tokens(passage.text) for passage in read) for read in readings)
    print(f"  {label}: any gold page {some}/{len(hits)}, all {every}/{len(hits)}, {tokens:,.0f} tokens read")
    return some, every


def within_tokens(passages: list[Passage], like: list[Passage]) -> list[Passage]:
    left = sum(count_tokens(passage.text) for passage in like)
    return [passage for passage in passages if (left := left - count_tokens(passage.text)) >= 0]


def reading(bench: Bench, questions: list[Question]) -> tuple[int, int]:
    files, chunks = bench.library.files, bm25.searcher(bench)
    scouted = [line.passages for line in read_lines(files.retrieval("tree_scout"), Retrieval)]
    result = found(questions, scouted, "tree_scout")
    found(questions, [line.passages for line in read_lines(files.retrieval("bm25"), Retrieval)], "bm25, 8 chunks")
    ranked = [chunks.search(each.question, each.document, 200, Meter()) for each in questions]
    found(questions, list(map(within_tokens, ranked, scouted)), "bm25, as many tokens as the scout")
    scout = Scout(bench.library, bench.trees, lambda: bench.catalogue, chunks)
    for signal in ("titles", "phrases", "tables"):
        scout.weights = replace(Weights(), **{signal: 0.0})
        without = [scout.search(each.question, each.document, 8, Meter()) for each in questions]
        found(questions, without, f"tree_scout without {signal}")
    return result


def measure(corpus: str) -> None:
    files, filings = CorpusFiles(corpus), corpus == "filings"
    bench = Bench(Library(files), SystemSettings(), Models(Runtime(cache="unused")))
    questions = read_lines(files.questions, Question)
    print(f"{corpus}: {len(bench.library.listed)} documents")
    over_20, over_5 = coarse_share(bench, 20), coarse_share(bench, 5)
    verdict(
        "pages in a node over 20", f"{over_20:.1%}", "0%" if filings else "under 2%", over_20 <= 0.02 * (not filings)
    )
    verdict("pages in a node over 5", f"{over_5:.1%}", "under 5%", over_5 < 0.05)
    unprinted, nodes = unprinted_titles(bench)
    verdict("titles neither printed nor marked", f"{unprinted} of {nodes}", "0", not unprinted)
    some, every = reading(bench, questions)
    if filings:
        named = named_sections(bench, questions)
        verdict("Items and statements", f"{sum(named)}/{len(named)}", "95%", sum(named) >= 0.95 * len(named))
        verdict("scout, any gold page", f"{some}/{len(questions)}", "55/78", some / len(questions) >= 55 / 78)
    else:
        verdict("scout, all gold pages", f"{every}/{len(questions)}", "42/57", every / len(questions) >= 42 / 57)
    median = statistics.median(walk_tokens(bench, question) for question in questions)
    verdict("shortest walk, a lower bound", f"median {median:,.0f} prompt tokens", "under 12,000", median < 12000)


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
        {"evaluate": list(corpora), "corpora": corpora, "systems": ["bm25", "tree_scout"], **EIGHT_PASSAGES},
        "retrieval",
    )
    with contextlib.chdir(work):
        for corpus in corpora:
            measure(corpus)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
