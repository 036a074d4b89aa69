"""The time of `combined_scout`, `sniff` and `locate` at 120,000 pages.

usage: python benchmarks/search_scale.py WORK_FOLDER

WORK_FOLDER is that of benchmarks/scouts.py. Its filings are copied 22 times under other names, with their vectors, so
every phrase has 22 times its matches.
"""

import contextlib
import random
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from harness import open_components, verdict
from trailbench.documents.library import Library, build_manifest
from trailbench.indexes.forest.building import build_forest
from trailbench.indexes.search import bm25
from trailbench.indexes.tree.store import save_trees
from trailbench.layout import CorpusFiles, document_key
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Source
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.storage import read_lines, write_json, write_lines
from trailbench.systems import combined_scout, forest
from trailbench.systems.base.system import Components
from trailbench.text.folding import fold

COPIES, PHRASES = 22, 100


def multiply(small: Components, files: CorpusFiles) -> None:
    renamed = msgspec.structs.replace
    names = [(name, f"{name}-{copy}") for copy in range(COPIES) for name in small.library.listed]
    for name, new in names:
        write_lines(files.pages(document_key(new)), [renamed(small.library.document(name), id=new)])
    write_json(files.manifest, build_manifest(files, [Source(new, "") for _, new in names], []))
    chunks = (renamed(each, document=f"{each.document}-{copy}") for copy in range(COPIES) for each in small.chunks)
    write_lines(files.chunks, chunks)
    np.save(files.vectors, np.tile(np.load(small.library.files.vectors), (COPIES, 1)))
    write_json(files.index("vectors"), IndexBuild("", 0))
    trees = ((renamed(small.trees.of(name), document=new), Usage()) for name, new in names)
    write_json(files.index("trees"), save_trees(files, trees))
    bm25.build(Library(files), small.models)
    build_forest(files, None)


def p95(work: Callable[[str], object], texts: Iterable[str]) -> float:
    """In milliseconds. The first call opens the indexes, and is not counted."""
    times = []
    for text in texts:
        start = time.perf_counter()
        work(text)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.quantiles(times[1:], n=20)[-1]


def main() -> None:
    small, files, draw = open_components("opaque", "combined_scout"), CorpusFiles("large"), random.Random(0)
    if not files.forest.exists():
        multiply(small, files)
    components = open_components("large", "combined_scout")
    print(f"{sum(each.pages for each in components.library.listed.values()):,} pages")
    questions = [query.text for query in read_lines(small.library.files.queries, Query)]
    scout = combined_scout.searcher(components)
    scout.weights = replace(scout.weights, reranker=0)
    searching = p95(lambda text: scout.search(text, None, 8, Meter()), questions)
    verdict("combined_scout without the reranker, p95", f"{searching:.0f} ms", "300 ms", searching <= 300)

    tools, everywhere = {tool.name: tool for tool in forest.tools(components)}, Query("", "", None)
    locating = p95(lambda text: tools["locate"].run(text, everywhere, Meter()), questions)
    verdict("locate, p95", f"{locating:.1f} ms", "20 ms", locating <= 20)
    runs = [chunk.text.split()[20 : 20 + draw.randint(1, 3)] for chunk in draw.sample(small.chunks, 2 * PHRASES)]
    # One in five is nowhere.
    phrases = [
        " ".join(run).lstrip("#\"'") + " zq" * (n % 5 == 0) for n, run in enumerate(runs) if "".join(run).isalpha()
    ]
    sniffing = p95(lambda text: tools["sniff"].run(text, everywhere, Meter()), phrases)
    scanned = sqlite3.connect("")
    scanned.execute("CREATE TABLE folded (text)")
    scanned.executemany(
        "INSERT INTO folded VALUES (?)", ([fold(page.text)] for page in components.library.passages(None))
    )
    sql = "SELECT rowid FROM folded WHERE instr(text, ?) LIMIT 7"
    scanning = p95(lambda text: scanned.execute(sql, [fold(text)]).fetchall(), phrases)
    verdict("sniff, p95", f"{sniffing:.1f} ms", "50 ms", sniffing <= 50)
    verdict("sniff against reading every body", f"{scanning / sniffing:.0f}x as fast", "20x", scanning >= 20 * sniffing)


if __name__ == "__main__":
    with contextlib.chdir(Path(sys.argv[1], "opaque")):
        main()
