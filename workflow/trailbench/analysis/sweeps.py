"""The best of a sweep, chosen on some documents and scored on the others."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from trailbench.analysis.rows import Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.datasets.clusters import cluster_questions
from trailbench.stats import Sample, share_interval
from trailbench.storage import digest

FOLDS = 5

Variants = dict[str, Mapping[str, float]]
"""The correctness of each variant on each question."""


@table("sweeps")
class SweepRow(SystemRow):
    """The best variant of one sweep, whose name is in `system`."""

    variants: int
    best: Name
    best_accuracy: float
    """It is measured on the questions that the variant was chosen on, and so is too high."""
    held_out_accuracy: float
    low: float
    high: float


def sweeps(run: CorpusRun) -> Iterator[SweepRow]:
    """Yield each sweep's best variant, and its accuracy by cross-fitting."""
    correctness = run.scores().of
    by_sweep: defaultdict[str, Variants] = defaultdict(dict)
    for name, variant in run.settings.variants.items():
        if variant.sweep and correctness.get(name):
            by_sweep[variant.sweep][name] = correctness[name]

    for sweep, variants in by_sweep.items():
        asked = list(next(iter(variants.values())))
        winner = _best(variants, asked)[0]
        held_out = _cross_fitted(variants, _folds(run, asked))
        best_accuracy = fmean(variants[winner].values())
        sample = Sample(held_out, [run.clusters[question_id] for question_id in asked])
        yield SweepRow(run.name, sweep, len(asked), len(variants), winner, best_accuracy, *share_interval(sample))


def _folds(run: CorpusRun, asked: list[str]) -> dict[str, int]:
    """Return each question's fold. Questions that share a document share a fold, whatever the study's `claim`."""
    _, clusters = cluster_questions(list(run.questions.values()), None)
    in_order = sorted({clusters[name] for name in asked}, key=lambda cluster: digest([run.settings.seed, cluster]))
    fold_of_cluster = {cluster: number % FOLDS for number, cluster in enumerate(in_order)}
    return {question_id: fold_of_cluster[clusters[question_id]] for question_id in asked}


def _cross_fitted(variants: Variants, folds: dict[str, int]) -> list[float]:
    """Score each question by the variant that is best on the other folds, or by the mean of those that tie."""
    chosen = []
    for fold in range(FOLDS):
        other_questions = [question_id for question_id in folds if folds[question_id] != fold]
        chosen.append(_best(variants, other_questions))
    return [fmean(variants[name][question_id] for name in chosen[fold]) for question_id, fold in folds.items()]


def _best(variants: Variants, questions: list[str]) -> list[str]:
    """Return the variants that get the most of these questions right."""
    right = {name: sum(values[question_id] for question_id in questions) for name, values in variants.items()}
    return [name for name in variants if right[name] == max(right.values())]
