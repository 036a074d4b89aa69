"""The engine's start-up and building, and a rerun with nothing to do, each beside its baseline.

usage: python benchmarks/engine.py FINANCEBENCH_FOLDER
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import Timing, snakemake, timed, verdict

BUILD = """
import sys, trailbench
corpus = trailbench.Corpus.build(sys.argv[1], "index", ocr=False)
for system in ("bm25", "forest_scout"):
    corpus.search("revenue", system)
"""
OPEN = "import sys, trailbench; assert trailbench.Corpus.open(sys.argv[1]).search('net revenue')"
BARE_WORKFLOW = 'rule all:\n    output: "done"\n    shell: "touch done"\n'


def least(measure: Callable[[], Timing]) -> float:
    return min(measure().cpu for _ in range(3))


def main(source: Path) -> None:
    corpus = {"format": "financebench", "ocr": False, "source": str(source)}
    config = {"evaluate": ["filings"], "corpora": {"filings": corpus}, "systems": ["bm25"]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def python(*arguments: str) -> Timing:
            return timed([sys.executable, *arguments], folder)

        importing = least(lambda: python("-c", "import sys, trailbench; assert 'torch' not in sys.modules"))
        engine = python("-c", BUILD, str(source / "pdfs"))
        workflow = snakemake(folder, config, "forests", "results/filings/indexes/bm25.json")
        opening = max(least(partial(python, "-c", OPEN, root)) for root in ("index", "results/filings"))
        snakemake(folder, config, "retrieval")
        rerun = least(lambda: snakemake(folder, config, "retrieval"))
        (folder / "bare").mkdir()
        (folder / "bare/Snakefile").write_text(BARE_WORKFLOW)
        (folder / "bare/done").touch()
        bare = least(lambda: timed([sys.executable, "-m", "snakemake", "--cores", "all"], folder / "bare"))
    verdict("import trailbench", f"{importing:.2f} CPU s", "0.3", importing <= 0.3)
    verdict("Corpus.open and a first bm25 search", f"{opening:.2f} CPU s", "2", opening <= 2)
    figure = f"{engine.wall / workflow.wall:.2f}x: {engine.wall:.0f} s against {workflow.wall:.0f} s"
    verdict("pages, BM25, trees and forest, against the workflow", figure, "1x", engine.wall <= workflow.wall)
    verdict(
        "a rerun with nothing to do",
        f"{rerun / bare:.2f}x: {rerun:.2f} CPU s against {bare:.2f}",
        "2x",
        rerun <= 2 * bare,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
