"""The best of a sweep, chosen on some documents and scored on the others."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from trailbench.analysis.rows import Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.datasets.clusters import cluster_questions
from trailbench.stats import Sample, share_interval
from trailbench.storage import digest

FOLDS = 5


@table("sweeps")
class SweepRow(SystemRow):
    variants: int
    best: Name
    best_accuracy: float
    """On the questions that it was chosen on, so too high."""
    held_out_accuracy: float
    low: float
    high: float


def sweeps(run: CorpusRun) -> Iterator[SweepRow]:
    """Cross-fitting: each fold is scored by the variant that is best on the rest, or by the mean of those that tie."""
    marks, groups = run.marks().of, defaultdict(list)
    for name, variant in run.settings.variants.items():
        if variant.sweep and marks.get(name):
            groups[variant.sweep].append(name)
    _, documents = cluster_questions(list(run.questions.values()), None)
    for sweep, names in groups.items():
        asked = list(marks[names[0]])
        order = sorted({documents[each] for each in asked}, key=lambda number: digest([run.settings.seed, number]))
        folds = {cluster: place % FOLDS for place, cluster in enumerate(order)}

        def best(questions: list[str], names: list[str] = names) -> list[str]:
            right = {name: sum(marks[name][each] for each in questions) for name in names}
            return [name for name in names if right[name] == max(right.values())]

        chosen = [best([each for each in asked if folds[documents[each]] != fold]) for fold in range(FOLDS)]
        scores = [fmean(marks[name][each] for name in chosen[folds[documents[each]]]) for each in asked]
        winner, held_out = best(asked)[0], share_interval(Sample(scores, [run.clusters[each] for each in asked]))
        yield SweepRow(run.name, sweep, len(asked), len(names), winner, fmean(marks[winner].values()), *held_out)
