"""How the default verifier's faithfulness agrees with people's grades, beside RAGAS and the overlap of words.

Usage: python benchmarks/faithfulness.py ../shared/data/graded-answers [CACHE]
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from scipy.stats import mannwhitneyu, spearmanr

from harness import verdict
from trailbench.analysis.success import SUPPORTED
from trailbench.config.loading import load_settings
from trailbench.config.roles import Runtime
from trailbench.judging.scorer import ScoringContext
from trailbench.judging.scorers.faithfulness import score
from trailbench.models.billing.meter import Meter
from trailbench.models.verifier import Verifier
from trailbench.records.answers import Answer, Reported
from trailbench.records.gold import Question
from trailbench.records.turns import parse_history
from trailbench.storage import digest

Row = dict[str, Any]


def is_held_out(row: Row) -> bool:
    """Half of the conversations were out of view while the model and the rules were chosen."""
    conversation = row["id"].split("-")[0]
    return int(digest(conversation)[:4], 16) % 2 == 1


def word_overlap(row: Row) -> float:
    known = set(re.findall(r"\w+", " ".join(row["passages"]).lower()))
    words = re.findall(r"\w+", row["answer"].lower())
    return sum(word in known for word in words) / max(1, len(words))


def agreement(rows: list[Row], measure: str) -> tuple[float, float]:
    """The area under the ROC curve for a grade of 4, and Spearman's correlation with the grade."""
    best = [row[measure] for row in rows if row["faithfulness"] == 4]
    others = [row[measure] for row in rows if row["faithfulness"] < 4]
    area = mannwhitneyu(best, others).statistic / (len(best) * len(others))
    return area, spearmanr([row[measure] for row in rows], [row["faithfulness"] for row in rows]).statistic


def main(folder: str, cache: str) -> None:
    rows = [json.loads(line) for line in (Path(folder) / "answers.jsonl").read_bytes().splitlines()]
    verifier = Verifier(load_settings({"preset": "cpu"}).models.verifier, Runtime(cache=cache))
    verifier.check("It is loaded.", f"It is loaded at {time.time()}.", Meter())
    start = time.perf_counter()
    for row in rows:
        question = Question(row["id"], row["question"], history=parse_history(row["history"]))
        answer = Answer(row["id"], "ok", row["answer"], reported=Reported(passages=row["passages"]))
        row["ours"] = score(question, answer, ScoringContext("english", 0.01, None, verifier)).value
        row["overlap"] = word_overlap(row)
    known = [row for row in rows if row["ours"] is not None]
    seconds = (time.perf_counter() - start) / len(known)

    print(f"{len(known)} of {len(rows)} answers have a score; the others have no passages.")
    halves = {"in view": [row for row in known if not is_held_out(row)], "held out": list(filter(is_held_out, known))}
    for name, part in {**halves, "all": known}.items():
        for measure in ("ours", "ragas_faithfulness", "overlap"):
            area, correlation = agreement([row for row in part if row[measure] is not None], measure)
            print(f"{name} ({len(part)}), {measure}: area {area:.3f}, Spearman {correlation:.3f}")
    for grade in (4, 3, 2, 1):
        passed = [row["ours"] >= SUPPORTED for row in known if round(row["faithfulness"]) == grade]
        print(f"Graded {grade}: {sum(passed)} of {len(passed)} count as supported")

    area, correlation = agreement(known, "ours")
    verdict("Area under the ROC curve", f"{area:.3f}", "0.85", area >= 0.85)
    verdict("Spearman's correlation", f"{correlation:.3f}", "0.60", correlation >= 0.6)
    verdict("Seconds an answer", f"{seconds:.2f}", "2", seconds <= 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else scratch)
