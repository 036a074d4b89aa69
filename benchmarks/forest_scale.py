"""Indexing 10,000 and 100,000 nodes, and the time of `locate` and `sniff`.

usage: python benchmarks/forest_scale.py CORPUS.jsonl

The nodes are drawn from the real passages of CORPUS.jsonl, so words are as common as they really are. Each gets a name
of its own, and mentions two others.
"""

import contextlib
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness import snakemake, timed, verdict
from trailbench.config.roles import Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.documents.readers.collection import read_collection
from trailbench.fingerprint import SCRIPTS
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.pipeline.job import arguments
from trailbench.records.answers import Query
from trailbench.systems import forest
from trailbench.systems.base.system import Bench, Tool

CALLS = 200


def write_corpus(texts: list[str], size: int) -> None:
    draw = random.Random(size)
    words = sorted({word for text in texts for word in text.split() if word.istitle() and word.isalpha()})
    names = [" ".join(draw.choices(words, k=2)) for _ in range(size)]
    Path("docs").mkdir()
    with Path("docs/corpus.jsonl").open("w") as file:
        for number, name in enumerate(names):
            text = f"{draw.choice(texts)} See also {draw.choice(names)} and {draw.choice(names)}."
            print(json.dumps({"_id": f"n{number}", "title": name, "text": text}), file=file)
    Path("questions.jsonl").write_text('{"id": "1", "question": "Unused"}')


def index(texts: list[str], size: int) -> float:
    """CPU seconds of the job that grows the forest, from its start."""
    write_corpus(texts, size)
    corpus = {"format": "folder", "documents": "docs", "questions": "questions.jsonl"}
    before = snakemake(Path(), {"evaluate": ["big"], "corpora": {"big": corpus}, "systems": ["bm25"]}, "pages", "trees")
    job = arguments(corpus="big", model=None, runtime=Runtime(cache="cache"))
    seconds = timed([sys.executable, str(SCRIPTS / "grow_forest.py"), job], Path()).cpu
    print(f"{size:,} nodes: {seconds:.1f} CPU s for the forest, after {before.cpu:.1f} for Snakemake, pages and trees")
    return seconds


def milliseconds(tool: Tool, argument: Callable[[], str]) -> list[float]:
    times = []
    for _ in range(CALLS):
        text, start = argument(), time.perf_counter()
        tool.run(text, Query("", "", None), Meter())
        times.append((time.perf_counter() - start) * 1000)
    return times


def time_tools(texts: list[str]) -> tuple[float, float, float]:
    bench = Bench(Library(CorpusFiles("big")), SystemSettings(), Models(Runtime(cache="cache")))
    tools, draw = {tool.name: tool for tool in forest.tools(bench)}, random.Random(0)
    long = [words for text in texts if len(words := text.split()) > 30]

    def run_of(length: int) -> str:
        words = draw.choice(long)
        start = draw.randrange(len(words) - length)
        return " ".join(words[start : start + length]).lstrip("#")

    locate = statistics.quantiles(milliseconds(tools["locate"], lambda: run_of(12)), n=20)[-1]
    sniff = statistics.median(milliseconds(tools["sniff"], lambda: run_of(3)))
    absent = statistics.median(milliseconds(tools["sniff"], lambda: run_of(2) + " zq"))
    print(f"  locate p95 {locate:.1f} ms; sniff median {sniff:.1f} ms, and {absent:.1f} ms for text that is absent")
    return locate, sniff, absent


def main(source: Path) -> None:
    texts = [document.pages[0][len(document.title) :].strip() for document in read_collection(source)]
    figures = []
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            figures.append((index(texts, size), *time_tools(texts)))
    (small, locate, sniff, _), (large, *_) = figures
    verdict("indexing 10,000 nodes", f"{small:.1f} CPU s", "under 5 s", small < 5)
    verdict("100,000 against 10,000", f"{large / small:.1f}x", "at most 12x", large <= 12 * small)
    verdict("locate p95", f"{locate:.1f} ms", "10 ms", locate <= 10)
    verdict("sniff median", f"{sniff:.1f} ms", "50 ms", sniff <= 50)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
