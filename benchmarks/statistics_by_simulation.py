"""False positives, coverage and power of the report's tests, beside those of McNemar's test with Holm's correction.

usage: python benchmarks/statistics_by_simulation.py [STUDIES]
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean

import numpy as np

from harness import verdict
from simulated_studies import Design
from trailbench.stats import ALPHA, compare, holm, mcnemar, share_interval, wilson
from trailbench.stats.ranking import SystemScores, beaten_by, compare_pairs, largest_loss

SYSTEMS, USUAL, LEAD, MARGIN = 10, 0.55, 0.15, 0.05
DESIGNS = [
    *(Design(documents, 4) for documents in (5, 8, 12, 18, 40, 100, 200)),
    Design(6, 12),
    Design(18, 12),
    Design(18, 4, uneven=False),
    Design(6, 12, uneven=False),
    Design(150, 1, uneven=False),
]


def by_question(scores: SystemScores) -> dict[tuple[str, str], tuple[float, float]]:
    """Each pair's p-value with no regard to documents: alone, and corrected over all pairs."""
    leads = {pair: list(scores.gaps(*pair).values) for pair in combinations(scores.of, 2)}
    alone = [mcnemar(each.count(1), each.count(-1)) for each in leads.values()]
    return dict(zip(leads, zip(alone, holm(alone), strict=True), strict=True))


def one_study(design: Design, generator: np.random.Generator) -> Iterator[tuple[str, bool]]:
    """System 0 is the baseline. First all are equal, then system 1 leads, and then the others trail by the margin."""
    equal = design.draw([USUAL] * SYSTEMS, generator)
    pairs, old = compare_pairs(equal, "0"), by_question(equal)
    yield "false: a pair", pairs["0", "1"].p < ALPHA
    yield "false: any claim", any(each.conclusive for each in pairs.values())
    yield "McNemar false: a pair", old["0", "1"][0] < ALPHA
    yield "McNemar false: any claim", any(p < ALPHA for _, p in old.values())

    led = design.draw([USUAL, USUAL + LEAD, *[USUAL] * (SYSTEMS - 2)], generator)
    low, high = compare([led.gaps("1", "0")])[0].interval
    yield "covers: difference", low <= LEAD <= high
    _, low, high = share_interval(sample := led.sample("1"))
    yield "covers: accuracy", low <= USUAL + LEAD <= high
    low, high = wilson(sum(sample.values), len(sample.values))
    yield "Wilson covers: accuracy", low <= USUAL + LEAD <= high
    yield "power", compare([led.gaps(name, "0") for name in list(led.of)[1:]])[0].conclusive
    yield "McNemar power", by_question(led)["0", "1"][1] < ALPHA

    close = design.draw([USUAL, USUAL + MARGIN, USUAL, USUAL], generator)
    yield "covers: the best", not beaten_by("1", pairs, equal.of)
    yield "false: within the margin", any(largest_loss(name, close, close.of) < MARGIN for name in "023")


def main(studies: int) -> None:
    generator, figures = np.random.default_rng(0), defaultdict(list)
    for number, design in enumerate(DESIGNS):
        seen = defaultdict(list)
        for _ in range(studies):
            for name, happened in one_study(design, generator):
                seen[name].append(happened)
        if not number:
            print("documents x questions", *seen, sep=" | ")
        label = f"{design.documents} x {design.questions}{', uneven' * design.uneven}"
        print(label, *(f"{fmean(each):.1%}" for each in seen.values()), sep=" | ", flush=True)
        for name, each in seen.items():
            figures[name.partition(":")[0]].append(fmean(each))
    most, least = max(figures["false"]), min(figures["covers"])
    verdict("false positives, at worst", f"{most:.1%}", "6%", most <= 0.06)
    verdict("coverage, at worst", f"{least:.1%}", "93%", least >= 0.93)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
