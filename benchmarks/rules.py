"""How well the grading rules agree with people, and how their time grows with the length of an answer.

usage: python benchmarks/rules.py RESULTS_FOLDER

RESULTS_FOLDER is FinanceBench's `results`. A hash of each question's id puts it in the half that the rules were
written on, or in the half that was held out.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from harness import held_out, verdict
from trailbench.datasets.graded import Graded, read_graded
from trailbench.judging.rules.deciding import decide

TOLERANCE = 0.01
REPEATED = ["9", "1,", "1 ", "(", "'a', ", "the documents do ", "4.1 or ", "= 2 / ", "so 4. ", "no, ", "\n1. ", "a-"]
GOLDS = ["$4.1 billion", "Lisbon; 30", "[Lisbon, 0.5]", "Yes", "The documents do not say."]


def agreement(name: str, answers: list[Graded]) -> None:
    rulings = [(one.label, decide(one.question, one.gold, one.answer, TOLERANCE)) for one in answers]
    table = Counter((label, ruling.verdict) for label, ruling in rulings if ruling)
    decided, agreed = table.total(), sum(count for (label, ruled), count in table.items() if label == ruled)
    share, rate = decided / max(len(answers), 1), agreed / max(decided, 1)
    verdict(f"{name}, decided", f"{decided} of {len(answers)}, {share:.1%}", "35%", share >= 0.35)
    verdict(f"{name}, agreed", f"{agreed} of {decided}, {rate:.1%}", "99%", rate >= 0.99)
    for (label, ruled), count in sorted(table.items()):
        print(f"  people {label}, rules {ruled}: {count}")


def seconds(piece: str, size: int) -> float:
    start = time.process_time()
    for gold in GOLDS:
        decide("How much?", gold, piece * (size // len(piece)), TOLERANCE, strict=gold.startswith("["))
    return time.process_time() - start


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    answers = read_graded(Path(sys.argv[1]))
    agreement("Development half", [one for one in answers if not held_out(one.question_id)])
    agreement("Held-out half", [one for one in answers if held_out(one.question_id)])
    agreement("All", answers)
    growth = max(seconds(piece, 100_000) / seconds(piece, 10_000) for piece in REPEATED)
    verdict("Time for 100 kB over time for 10 kB, at worst", f"{growth:.1f}x", "under 25x", growth < 25)


if __name__ == "__main__":
    main()
