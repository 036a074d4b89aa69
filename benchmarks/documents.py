"""How often each retriever finds the right one of the filings, and what structured text does for it.

usage: python benchmarks/documents.py FINANCEBENCH_FOLDER WORK_FOLDER [SYSTEM ...]
"""

import contextlib
import sys
from pathlib import Path

from harness import EIGHT_PASSAGES, snakemake
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Retrieval
from trailbench.records.gold import Question
from trailbench.storage import read_lines


def describe(corpus: str, system: str) -> str:
    files = CorpusFiles(corpus)
    read = {line.id: line.read for line in read_lines(files.retrieval(system), Retrieval)}
    questions = read_lines(files.questions, Question)
    first = sum(page.document == each.document for each in questions for page in read[each.id][:1])
    among = sum(any(page.document == each.document for page in read[each.id]) for each in questions)
    gold = sum(not set(read[each.id]).isdisjoint(each.evidence or []) for each in questions)
    return (
        f"{corpus}, {system}: of {len(questions)}, the right filing first {first}, at all {among}; a gold page {gold}"
    )


def main(source: Path, work: Path, systems: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    corpus = {"format": "financebench", "source": str(source), "scope": "corpus", "text": "both"}
    snakemake(
        work,
        {"evaluate": ["filings"], "corpora": {"filings": corpus}, "systems": systems, **EIGHT_PASSAGES},
        "retrieval",
    )
    with contextlib.chdir(work):
        for name in ("filings", "filings-structured"):
            print("\n".join(describe(name, system) for system in systems))


if __name__ == "__main__":
    main(
        Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:] or ["bm25", "tree_scout", "forest_scout"]
    )
