"""Fit the weights of the combined search, and see how they hold on a set that is left out of the fit.

usage: python benchmarks/search_weights.py DATA_FOLDER WORK_FOLDER

The model is a conditional logit: among a question's candidates, a page's chance of being gold is the softmax of its
weighed signals. The reranker's pool is chosen by the present weights, so after a large change, fit again.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from search_sets import FITTED_ON, Task, opened, share_in_8
from trailbench.indexes.combined.scout import CombinedScout
from trailbench.indexes.combined.weights import softmax, weighed
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.systems import combined_scout

# A ridge penalty, which keeps a seldom seen signal from taking any weight that it likes.
PENALTY = 0.0003


@dataclass(frozen=True)
class Choice:
    """A choice among pages: each signal's values for them, and which of them are right."""

    corpus: str
    task: Task
    question: Question
    pages: list[Page]
    signals: dict[str, np.ndarray]
    right: np.ndarray


def choices(scout: CombinedScout, corpus: str, task: Task) -> Iterator[tuple[Choice, list[Choice]]]:
    """Yield each question's choice among its candidates, and its choices of a step from the first gold pages."""
    for question in task.questions:

        def is_gold(pages: list[int], question: Question = question) -> np.ndarray:
            gold = question.evidence or []
            return np.array([question.as_gold([scout.numbering.page(each)])[0] in gold for each in pages])

        evidence = scout.evidence(question.question, task.scope(question), Meter())
        if evidence is None:
            continue
        scores = weighed(evidence.signals, scout.weights)
        signals = evidence.signals | {"reranker": scout.reranker_signal(question.question, evidence, scores, Meter())}
        pages = list(map(scout.numbering.page, evidence.candidates))
        first = Choice(corpus, task, question, pages, signals, is_gold(evidence.candidates))

        hops = []
        best = [evidence.candidates[place] for place in np.argsort(-weighed(signals, scout.weights))[:3]]
        for start in np.array(best)[is_gold(best)]:
            steps = evidence.hopping.steps(int(start), evidence.hopping.asked)
            if steps.pages:
                # Going back to a page that is among the best already gains nothing. The last choice is to take no step.
                right = is_gold(steps.pages) & ~np.isin(steps.pages, best[: best.index(start)])
                with_none = {name: np.append(values, 0.0) for name, values in steps.signals.items()}
                hops.append(Choice(corpus, task, question, [], with_none, np.append(right, not right.any())))
        yield first, hops


def fit(examples: list[Choice]) -> dict[str, float]:
    """Return the weights under which a right page is likeliest to be chosen. Every task counts alike."""
    examples = [each for each in examples if each.right.any()]
    names = list(examples[0].signals)
    tables = [np.column_stack([each.signals[name] for name in names]) for each in examples]
    shares = np.array([1 / len(each.task.questions) for each in examples])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = PENALTY * weights @ weights, 2 * PENALTY * weights
        for example, table, share in zip(examples, tables, shares / shares.sum(), strict=True):
            chances = softmax(table @ weights)
            right = chances[example.right].sum()
            loss -= share * np.log(right)
            gradient += share * (chances - chances * example.right / right) @ table
        return loss, gradient

    found = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return {name: round(float(weight), 2) for name, weight in zip(names, found.x, strict=True)}


def score(examples: list[Choice], weights: dict[str, float]) -> float:
    """Return the tasks' own measure, summed over the questions, with no hops taken."""
    total = 0.0
    for each in examples:
        scores = sum(weights[name] * values for name, values in each.signals.items())
        total += each.task.score(each.question, [each.pages[place] for place in np.argsort(-scores)])
    return total


def main(data: Path, work: Path) -> None:
    firsts, hops = [], []
    for corpus, components, tasks in opened(data, work, FITTED_ON):
        scout = combined_scout.searcher(components)
        for task in tasks:
            if task.measure is not share_in_8:
                for first, steps in choices(scout, corpus, task):
                    firsts.append(first)
                    hops += steps
    weights = fit(firsts)
    print(f"PageWeights: {weights}\nHopWeights: {fit(hops)}")
    for corpus in FITTED_ON:
        own = [each for each in firsts if each.corpus == corpus]
        without = fit([each for each in firsts if each.corpus != corpus])
        for name in dict.fromkeys(each.task.name for each in own):
            of_task = [each for each in own if each.task.name == name]
            print(f"{name}: {score(of_task, weights):.0f} of {len(of_task)}; left out, {score(of_task, without):.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
