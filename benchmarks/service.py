"""The engine in a service: its start, an update, a long journal of writes, and a filtered search.

usage: python benchmarks/service.py FOLDER_OF_REAL_DOCUMENTS SCRATCH_FOLDER
"""

import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from harness import timed, verdict
from trailbench import Corpus
from trailbench.records.writes import Address, Write
from trailbench.storage import write_lines

START = """
import re, sys, trailbench
assert trailbench.Corpus.open(sys.argv[1]).search(sys.argv[2], "combined_scout")
assert "torch" not in sys.modules
# getrusage would count the peak of the process that started this one.
open("peak", "w").write(str(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1000))
"""
UPDATE = "import sys, trailbench; trailbench.Corpus.build(*sys.argv[1:3], preset='cpu', systems=sys.argv[3:])"
WITHOUT_MODELS = ["bm25", "tree_scout", "forest_scout"]
WORDS = [f"{first}{vowel}{last}" for first in "bdfgklmprst" for vowel in ("an", "el", "ir", "ov") for last in "adkmsu"]


def write_notes(folder: Path, count: int) -> None:
    draw = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        body = " ".join(draw.choices(WORDS, k=60))
        (folder / f"n{number}.md").write_text(f"---\nteam: t{number % 100}\n---\n# Note {number}\n\n{body}.")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def start_up(documents: Path, scratch: Path) -> None:
    Corpus.build(documents, scratch / "real", preset="cpu", systems=["combined_scout"])
    command = [sys.executable, "-c", START, "real"]
    cpu = median(timed([*command, f"What is the fee for permit {time.time()}?"], scratch).cpu for _ in range(3))
    megabytes = int((scratch / "peak").read_text())
    verdict("Open and search once", f"{cpu:.1f} CPU s, {megabytes} MB", "2 s, 400 MB", cpu <= 2 and megabytes <= 400)


def update(scratch: Path, count: int) -> float:
    """Return the CPU seconds of building again after one note has changed."""
    write_notes(scratch / f"notes{count}", count)
    time.sleep(3)  # a file that was just written is always read again
    command = [sys.executable, "-W", "ignore", "-c", UPDATE, f"notes{count}", f"index{count}", *WITHOUT_MODELS]
    timed(command, scratch)
    (scratch / f"notes{count}" / "n7.md").write_text(f"---\nteam: t7\n---\n# Note 7\n\nIt changed at {time.time()}.")
    return timed(command, scratch).cpu


def writes(root: Path) -> None:
    journal = []
    for number in range(2000):
        ends = [Address(f"n{(number + step) % 200}", [], 1) for step in (0, 1 + number // 200)]
        kinds = [
            Write("note", "", title=f"Finding {number}", text=f"The crane lifts {number} tonnes."),
            Write("link", "", ends, text="They are alike."),
            Write("summary", "", ends[:1], text=f"A note on {number} cranes."),
        ]
        journal.append(kinds[number % 3])
    write_lines(root / "writes.jsonl", journal)
    corpus = Corpus.open(root)
    opening = seconds(lambda: corpus.tools(write=True))
    undoing = seconds(lambda: corpus.written.undo(1000))
    verdict("Open 2,000 writes; undo one", f"{opening:.2f} s; {undoing:.2f} s", "1 s", max(opening, undoing) <= 1)


def filtering(root: Path, systems: list[str]) -> None:
    corpus = Corpus.open(root)
    questions = [" ".join(random.Random(seed).choices(WORDS, k=5)) + f" {time.time()}" for seed in range(21)]
    for system in systems:

        def times(where: dict[str, str] | None, system: str = system) -> list[float]:
            return [seconds(partial(corpus.search, text, system, where=where)) for text in questions]

        unfiltered = median(times(None))
        first, *later = times({"team": "t3"})
        ratio = median(later) / unfiltered
        figure = f"{ratio:.2f}x of {unfiltered * 1000:.1f} ms; a new filter's first takes {first * 1000:.0f} ms"
        verdict(f"{system} on 1% of the documents", figure, "1x", ratio <= 1)


def main(documents: Path, scratch: Path) -> None:
    start_up(documents, scratch)
    small = update(scratch, 200)
    large = update(scratch, 20_000)
    verdict(
        "Change one note of 20,000",
        f"{large / small:.1f}x: {large:.1f} CPU s against {small:.1f}",
        "3x",
        large <= 3 * small,
    )
    writes(scratch / "index200")
    filtering(scratch / "index20000", WITHOUT_MODELS)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
