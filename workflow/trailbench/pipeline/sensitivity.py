"""The smallest difference in accuracy that a run could show, before anything is spent."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from trailbench.datasets.clusters import cluster_questions
from trailbench.datasets.question_sets import as_query
from trailbench.datasets.sampling import sampled
from trailbench.pipeline.estimate import read_assumptions
from trailbench.pipeline.plan import Plan
from trailbench.stats.power import detectable_difference


class Sensitivity(NamedTuple):
    corpus: str
    questions: int
    clusters: int
    detectable: float | None


def sensitivities(plan: Plan) -> Iterator[Sensitivity]:
    """Of each system's test against the baseline."""
    assumed, comparisons = read_assumptions(), sum(not needs.is_control for needs in plan.needs.values()) - 1
    for corpus in plan.corpora if comparisons > 0 else ():
        if sizes := _cluster_sizes(plan, corpus):
            detectable = detectable_difference(sizes, comparisons, assumed.disagreement, assumed.icc)
            yield Sensitivity(corpus, sum(sizes), len(sizes), detectable)


def _cluster_sizes(plan: Plan, corpus: str) -> list[int]:
    settings = plan.settings
    if (questions := plan.questions.get(corpus)) and corpus not in settings.synthesized:
        _, clusters = cluster_questions(questions, settings.claim)
        asked = sampled([as_query(each, "corpus") for each in questions], settings.sample, settings.seed)
        graded = {each.id for each in questions if each.answer is not None}
        return list(Counter(clusters[query.id] for query in asked if query.id in graded).values())
    # Questions that are yet to be written are taken to be spread evenly over the documents.
    builtin, documents = plan.builtin.get(corpus), len(plan.contents[corpus].documents())
    count = builtin.question_count if builtin else settings.synthesis.questions + len(questions or [])
    count = min(count, settings.sample or count)
    alone = settings.claim == "these_documents" or (settings.claim is None and documents < 2)
    return list(Counter(number if alone else number % max(1, documents) for number in range(count)).values())
