"""What a conversation's history does for retrieval, with no language model.

Usage: python benchmarks/conversations.py ../shared/data/conversations INDEX_FOLDER [SYSTEM ...]
"""

import json
import sys
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from harness import verdict
from trailbench import Corpus
from trailbench.records.answers import Query
from trailbench.records.documents import Passage, pages_of
from trailbench.records.turns import parse_history
from trailbench.systems.base.conversation_search import search_in_conversation

DEPTH = 5
Row = dict[str, Any]


def opening(row: Row) -> str:
    return str(row["history"][0]["content"] if row["history"] else row["question"])


def is_held_out(row: Row) -> bool:
    """Half of the conversations were out of view while the method was chosen."""
    return zlib.crc32(opening(row).encode()) % 2 == 1


def measure(corpus: Corpus, system: str, rows: list[Row]) -> None:
    """Print the recall alone, with each turn's history, and with that of another conversation."""

    @cache
    def search(text: str, count: int) -> Sequence[Passage]:
        return corpus.search(text, system, count=count)

    def recall(row: Row, history: list[Row]) -> float:
        query = Query(row["id"], row["question"], None, parse_history(history))
        found = pages_of(search_in_conversation(search, query, 20, "english"))[:DEPTH]
        gold = {page["document"] for page in row["evidence"]}
        return len(gold.intersection(page.document for page in found)) / len(gold)

    alone = fmean(recall(row, []) for row in rows)
    with_history = fmean(recall(row, row["history"]) for row in rows)
    removed = (with_history - alone) / (1 - alone)
    print(f"{system}, {len(rows)} turns: recall@5 {alone:.3f} alone, {with_history:.3f} with history")
    verdict("  Misses removed", f"{removed:.0%}", "25%", removed >= 0.25)

    # A change of subject is a turn after the history of another conversation.
    changes = []
    for number, row in enumerate(rows):
        others = (other for other in rows[number + 7 :] + rows if other["history"] and opening(other) != opening(row))
        changes.append(recall(row, next(others)["history"]))
    verdict("  After another subject", f"{fmean(changes):.3f}", f"{alone:.3f}", fmean(changes) >= alone - 0.005)


def main(folder: str, root: str, systems: list[str]) -> None:
    corpus = Corpus.build(Path(folder) / "documents", root, preset="cpu")
    rows = [json.loads(line) for line in (Path(folder) / "questions.jsonl").read_bytes().splitlines()]
    rows = [row for row in rows if row["evidence"]]
    for system in systems or ["combined_scout", "hybrid", "bm25"]:
        for name, held_out in {"In view": False, "Held out": True}.items():
            print(name)
            measure(corpus, system, [row for row in rows if is_held_out(row) == held_out])


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
