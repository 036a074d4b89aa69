"""The wall time of `forest_troop` against `forest` on three-way forks. It is a bound, and no result.

usage: python benchmarks/troop.py

The server is a stand-in that never errs, and takes the same time for every call however many it serves.
"""

import contextlib
import json
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from harness import verdict
from stand_in import StandIn
from trailbench import Corpus

DELAY, BRANCHES, QUESTIONS = 0.2, 3, 4


def reply(length: int, request: bytes) -> dict[str, object]:
    """Each chain is one `locate` and then a `pick` for each further note. The single agent walks them in turn."""
    time.sleep(DELAY)
    system, question, *turns = (message["content"] for message in json.loads(request)["messages"])
    if "whether a question forks" in system:
        return {"questions": [f"Branch {branch} of {question}" for branch in range(BRANCHES)]}
    if "from their findings" in system:
        return {"working": "Joined.", "answer": "Done."}
    alone, taken = "one of several" not in question, len(turns) // 2
    if taken == length * (BRANCHES if alone else 1):
        return {"thought": "", "tool": "answer", "argument": "Done."}
    tool, argument = ("pick", f"#{taken}") if taken % length else ("locate", f"note {taken}")
    return {"thought": "", "tool": tool, "argument": argument}


def main() -> None:
    Path("docs").mkdir()
    for number in range(20):
        Path(f"docs/{number}.md").write_text(f"# Note {number}\n\nIt leads to [[{(number + 1) % 20}]].")
    corpus = Corpus.build("docs", "index")
    for length in (2, 3, 4):
        server = StandIn(partial(reply, length))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model, seconds = {"backend": "endpoint", "name": f"chains of {length}", "base_url": server.url}, {}
        for system in ("forest", "forest_troop"):
            corpus.ask("To warm up.", system, model=model)
            start = time.perf_counter()
            for number in range(QUESTIONS):
                corpus.ask(f"Question {number}?", system, model=model)
            seconds[system] = time.perf_counter() - start
        ratio = seconds["forest_troop"] / seconds["forest"]
        verdict(f"Chains of {length} calls, a bound", f"{ratio:.2f}x the wall time", "0.6x", ratio <= 0.6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main()
