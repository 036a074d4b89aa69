"""How full a whole run keeps an endpoint, from its first answer to its last.

The endpoint is a stand-in with uneven delays, so the figure is about trailbench alone and bounds a real run's.

usage: python benchmarks/overlap.py [CONFIG_AS_YAML]
"""

import json
import random
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import yaml

from harness import snakemake, verdict
from stand_in import StandIn

CONCURRENCY, QUESTIONS, MEDIAN_SECONDS = 16, 40, 0.5
spans: list[tuple[float, float]] = []


def reply(raw: bytes) -> dict[str, str]:
    """The delays are log-normal. An agent answers on a third of its turns."""
    start, request, draw = time.perf_counter(), json.loads(raw), random.Random(raw)
    if request["model"] == "answer":
        time.sleep(MEDIAN_SECONDS * draw.lognormvariate(0, 0.7))
        spans.append((start, time.perf_counter()))
    fields = request["response_format"]["json_schema"]["schema"]["properties"]
    filled = {name: draw.choice(field.get("enum", ["revenue"])) for name, field in fields.items()}
    return filled | ({"tool": "answer"} if "tool" in fields and draw.random() < 1 / 3 else {})


def main(more: dict[str, Any]) -> None:
    server = StandIn(reply)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    role = {"backend": "endpoint", "base_url": server.url, "concurrency": CONCURRENCY}
    config = {
        "preset": "api",
        "evaluate": ["builtin"],
        "corpora": {"builtin": {"companies": 2, "years": 2, "pages": 12, "questions": QUESTIONS, "multihop": 0}},
        "agent": {"search": "bm25"},
        "search": {"rerank_pool": 8},
        "models": {name: role | {"name": name, "price": {"input": 1}} for name in ("answer", "judge")},
    }
    with tempfile.TemporaryDirectory() as folder:
        snakemake(Path(folder), config | more, "results/tables/accuracy.csv")
    seconds = max(end for _, end in spans) - min(start for start, _ in spans)
    full = sum(end - start for start, end in spans) / seconds / CONCURRENCY
    verdict(f"12 systems, {len(spans):,} calls in {seconds:.0f} s", f"{full:.0%} full", "90%", full >= 0.9)


if __name__ == "__main__":
    main(yaml.safe_load(sys.argv[1]) if sys.argv[1:] else {})
