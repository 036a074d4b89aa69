"""Whether accuracy that is corrected for a lenient judge covers the people's figure, and how many reviews that saves.

usage: python benchmarks/judge_correction.py RESULTS_FOLDER

RESULTS_FOLDER is FinanceBench's `results`. One judge is the rules, passing every answer on which they abstain.
The other is simulated: it agrees with the people, but passes a seeded fifth of those that they did not.
A study draws its questions from the graded ones, with replacement, so the people's figure is the truth that it seeks.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from harness import verdict
from trailbench.datasets.graded import read_graded
from trailbench.judging.rules.deciding import decide
from trailbench.stats import Sample, share_interval
from trailbench.stats.paired import difference_interval
from trailbench.stats.prediction_powered import rectified, slack

STUDIES = 1000
SIZES = [(78, 20), (78, 40), (300, 30), (300, 60), (1000, 100)]
Marks = NDArray[np.float64]


def read_marks(folder: Path) -> tuple[Marks, Marks]:
    """The judge's and the people's, by system and question."""
    marks = defaultdict(list)
    for each in sorted(read_graded(folder), key=lambda each: each.question_id):
        ruling = decide(each.question, each.gold, each.answer, 0.01)
        marks[each.id.partition(":")[0]].append((not ruling or ruling.verdict == "correct", each.label == "correct"))
    judge, people = np.moveaxis(np.array(list(marks.values()), float), 2, 0)
    return judge, people


def corrected(judge: Marks, people: Marks, reviewed: int) -> Sample:
    seen = [*people[:reviewed].tolist(), *[None] * (len(people) - reviewed)]
    return Sample(rectified(judge.tolist(), seen), range(len(people)), slack(reviewed, len(people)))


def measure(judge: Marks, people: Marks, asked: int, reviewed: int) -> dict[str, float]:
    generator, truth, seen = np.random.default_rng(0), people.mean(axis=1), defaultdict(list)
    for _ in range(STUDIES):
        drawn, (a, b) = generator.integers(people.shape[1], size=asked), generator.choice(len(people), 2, replace=False)
        first, second = (corrected(judge[system, drawn], people[system, drawn], reviewed) for system in (a, b))
        for system, sample in ((a, first), (b, second)):
            share, low, high = share_interval(sample)
            seen["accuracy covered"].append(low <= truth[system] <= high)
            _, low, high = share_interval(Sample(judge[system, drawn].tolist(), range(asked)))
            seen["uncorrected"].append(low <= truth[system] <= high)
            seen["error"].append((share - truth[system]) ** 2)
            seen["error of one review"].append(truth[system] * (1 - truth[system]))
        low, high = difference_interval(
            Sample(np.subtract(first.values, second.values).tolist(), range(asked), first.slack)
        )
        seen["difference covered"].append(low <= truth[a] - truth[b] <= high)
    return {name: fmean(values) for name, values in seen.items()}


def main(folder: Path) -> None:
    rules, people = read_marks(folder)
    report("The rules, passing all else", rules, people)
    report("Simulated", np.maximum(people, np.random.default_rng(0).random(people.shape) < 0.2), people)


def report(name: str, judge: Marks, people: Marks) -> None:
    bias = (judge - people).mean(axis=1)
    print(f"{name}: on {people.size} answers of {len(people)} systems, it adds {bias.min():.1%} to {bias.max():.1%}.")
    print("questions | reviewed | accuracy covered | difference covered | uncorrected | reviews alone, for that error")
    covered = []
    for asked, reviewed in SIZES:
        found = measure(judge, people, asked, reviewed)
        shares = [found[name] for name in ("accuracy covered", "difference covered", "uncorrected")]
        alone = found["error of one review"] / found["error"]
        print(
            asked,
            reviewed,
            *(f"{each:.1%}" for each in shares),
            f"{alone:.0f}: {1 - reviewed / alone:.0%} saved",
            sep=" | ",
        )
        covered += shares[:2]
    verdict("coverage, at worst", f"{min(covered):.1%}", "93%", min(covered) >= 0.93)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
