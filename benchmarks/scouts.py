"""`combined_scout` beside the other retrievers, with each of its signals taken out, and the shortest walks.

usage: python benchmarks/scouts.py DATA_FOLDER WORK_FOLDER

WORK_FOLDER keeps the run, so that a second is quick. A hash of each question's id puts it in the half that the weights
were chosen on, or in the other.
"""

import contextlib
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path

from harness import held_out, open_bench, snakemake, verdict
from shortest_walk import walk_tokens
from trailbench.config.systems import SystemSettings
from trailbench.indexes.combined.scout import Weights
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Page, pages_of
from trailbench.records.gold import Question
from trailbench.storage import read_lines
from trailbench.systems import bm25, combined_scout, dense, forest_scout, hybrid, tree_scout

PASSAGES = 40


@dataclass(frozen=True)
class Measure:
    name: str
    corpus: str
    score: Callable[[set[Page], list[Page]], float]
    target: float
    whole_corpus: bool = True


MEASURES = [
    Measure("filings, any in 8", "filings", lambda gold, pages: not gold.isdisjoint(pages[:8]), 68, False),
    Measure("all filings, any in 8", "filings", lambda gold, pages: not gold.isdisjoint(pages[:8]), 58),
    Measure(
        "the right filing first",
        "filings",
        lambda gold, pages: any(x.document == min(gold).document for x in pages[:1]),
        66,
    ),
    Measure("mixed, all in 8", "mixed", lambda gold, pages: gold <= set(pages[:8]), 49, False),
    Measure("musique, recall@5 summed", "musique", lambda gold, pages: len(gold & {*pages[:5]}) / len(gold), 0.72 * 50),
    Measure("2wiki, all in 8", "wiki", lambda gold, pages: gold <= set(pages[:8]), 50),
]


def scores(measure: Measure, searcher: Searcher, questions: list[Question]) -> tuple[float, float]:
    """Of all the questions, and of the held-out half."""
    marks = {}
    for each in questions:
        found = searcher.search(each.question, None if measure.whole_corpus else each.document, PASSAGES, Meter())
        marks[each.id] = measure.score(set(each.evidence or []), pages_of(found))
    return sum(marks.values()), sum(mark for name, mark in marks.items() if held_out(name))


def measure_all() -> None:
    for measure in MEASURES:
        bench = open_bench(measure.corpus, "combined_scout")
        questions = read_lines(bench.library.files.questions, Question)
        print(
            f"{measure.name}: of {len(questions)}, and of the held-out {sum(held_out(each.id) for each in questions)}"
        )
        searchers = {each.__name__.rpartition(".")[2]: each.searcher(bench) for each in (bm25, dense, hybrid)}
        searchers |= {f"{name} with prefer_tables": preferring_tables(each, True) for name, each in searchers.items()}
        searchers |= {"tree_scout": tree_scout.searcher(bench), "forest_scout": forest_scout.searcher(bench)}
        for name, searcher in searchers.items():
            print("  {}: {:.1f}, {:.1f}".format(name, *scores(measure, searcher, questions)), flush=True)
        every, half = scores(measure, scout := combined_scout.searcher(bench), questions)
        verdict("  combined_scout", f"{every:.1f}, {half:.1f}", f"{measure.target:g}", every >= measure.target)
        for signal in fields(Weights):
            scout.weights = replace(Weights(), **{signal.name: 0.0})
            print("    without {}: {:.1f}, {:.1f}".format(signal.name, *scores(measure, scout, questions)), flush=True)
    for corpus in ("filings", "musique"):
        bench = replace(open_bench(corpus, "tree"), settings=SystemSettings())
        walks = [walk_tokens(bench, each) for each in read_lines(bench.library.files.questions, Question)]
        print(f"Shortest walk on {corpus}, a lower bound: median {statistics.median(walks):,.0f} prompt tokens")


def main(data: Path, work: Path) -> None:
    def folder(name: str, scope: str) -> dict[str, str]:
        paths = {"documents": str(data / name / "documents"), "questions": str(data / name / "questions.jsonl")}
        return {"format": "folder", "scope": scope, **paths}

    corpora = {
        "filings": {"format": "financebench", "source": str(data / "financebench")},
        "mixed": folder("mixed-pdfs", "document"),
        "musique": folder("musique", "corpus"),
        "wiki": folder("2wiki", "corpus"),
    }
    work.mkdir(parents=True, exist_ok=True)
    snakemake(work, {"evaluate": list(corpora), "corpora": corpora, "systems": ["combined_scout"]}, "retrieval")
    with contextlib.chdir(work):
        measure_all()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
