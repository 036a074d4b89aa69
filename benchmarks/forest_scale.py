"""Indexing 10,000 and 100,000 nodes.

usage: python benchmarks/forest_scale.py CORPUS.jsonl

The nodes are drawn from the real passages of CORPUS.jsonl, so words are as common as they really are. Each gets a name
of its own, and mentions two others.
"""

import contextlib
import json
import random
import sys
import tempfile
from pathlib import Path

from harness import snakemake, timed, verdict
from trailbench.config.roles import Runtime
from trailbench.documents.readers.collection import read_collection
from trailbench.fingerprint import SCRIPTS
from trailbench.pipeline.job import arguments

RUNS = 5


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
    job = arguments(
        corpus="big", name="forest", variant_folders={}, settings={"index": None}, runtime=Runtime(cache="cache")
    )
    runs = [
        timed([sys.executable, str(SCRIPTS / "build_index.py"), job, "unfinished"], Path()).cpu
        for _ in range(RUNS if size < 50_000 else 1)
    ]
    print(
        f"{size:,} nodes: {', '.join(f'{each:.1f}' for each in runs)} CPU s, after {before.cpu:.1f} for pages and trees"
    )
    return max(runs)


def main(source: Path) -> None:
    texts = [document.pages[0][len(document.title) :].strip() for document in read_collection(source)]
    figures = []
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            figures.append(index(texts, size))
    small, large = figures
    verdict("indexing 10,000 nodes, at worst", f"{small:.1f} CPU s", "under 5 s", small < 5)
    verdict("100,000 against 10,000", f"{large / small:.1f}x", "at most 12x", large <= 12 * small)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
