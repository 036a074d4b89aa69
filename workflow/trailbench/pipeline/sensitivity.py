"""The smallest difference in accuracy that a run could show, before anything is spent."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from trailbench.datasets.clusters import cluster_questions
from trailbench.datasets.question_sets import as_query
from trailbench.datasets.sampling import sampled
from trailbench.judging.scorer_registry import COMPLETENESS
from trailbench.pipeline.assumptions import read_assumptions
from trailbench.pipeline.plan import Plan
from trailbench.stats.power import detectable_difference


class Sensitivity(NamedTuple):
    """The size of one corpus's test, and the smallest difference that it could show, if any."""

    corpus: str
    questions: int
    clusters: int
    detectable: float | None
    claim: str


def sensitivities(plan: Plan) -> Iterator[Sensitivity]:
    """Yield, for each corpus, how sensitive a system's test against the baseline will be."""
    competing = [needs for needs in plan.needs.values() if not needs.is_control]
    comparisons = len(competing) - 1
    if comparisons < 1:
        return
    assumed = read_assumptions()
    for corpus in plan.corpora:
        is_given = plan.questions.get(corpus) and corpus not in plan.settings.synthesized
        sizes = _cluster_sizes(plan, corpus) if is_given else _likely_cluster_sizes(plan, corpus)
        if sizes:
            detectable = detectable_difference(sizes, comparisons, assumed.disagreement, assumed.icc)
            claim = (
                cluster_questions(plan.questions[corpus], plan.settings.claim)[0] if is_given else "similar_documents"
            )
            yield Sensitivity(corpus, sum(sizes), len(sizes), detectable, claim)


def _cluster_sizes(plan: Plan, corpus: str) -> list[int]:
    """Count the questions in each cluster that will be asked and graded."""
    settings = plan.settings
    questions = plan.questions[corpus]
    _, clusters = cluster_questions(questions, settings.claim)
    asked = sampled([as_query(question, "corpus") for question in questions], settings.sample, settings.seed)
    graded = {question.id for question in questions if question.answer is not None or COMPLETENESS in plan.scorers}
    return list(Counter(clusters[query.id] for query in asked if query.id in graded).values())


def _likely_cluster_sizes(plan: Plan, corpus: str) -> list[int]:
    """Guess the clusters of questions that are yet to be written, as spread evenly over the documents."""
    settings = plan.settings
    if corpus in plan.builtin:
        count = plan.builtin[corpus].question_count
    else:
        count = settings.synthesis.questions + len(plan.questions[corpus])
    count = min(count, settings.sample or count)

    documents = len(plan.contents[corpus].documents())
    if settings.claim == "these_documents" or (settings.claim is None and documents < 2):
        return [1] * count
    return list(Counter(number % max(1, documents) for number in range(count)).values())
