"""Marks corrected for the judge, by a person's blind review of a random sample of the questions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from trailbench.analysis.rows import FailureRow, SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.stats import share_interval
from trailbench.stats.prediction_powered import rectified, slack
from trailbench.stats.ranking import Marks
from trailbench.storage import digest

# With fewer, the interval would rest on the two errors that are imagined, and on little else.
LEAST_REVIEWED = 20


@table("corrected")
class CorrectedRow(SystemRow):
    reviewed: int
    judged_accuracy: float
    accuracy: float
    low: float
    high: float


def review_order(outcomes: Mapping[str, Sequence[Outcome]], seed: int) -> dict[str, list[Outcome]]:
    """The questions in the random order of their review, each with the answers that a person must grade."""
    answers: dict[str, list[Outcome]] = {}
    for each in (each for every in outcomes.values() for each in every if each.question.answer is not None):
        answers.setdefault(each.question.id, []).extend([each] * (each.answer.status == "ok"))
    return dict(sorted(answers.items(), key=lambda item: digest(["review", seed, item[0]])))


def random_sample(run: CorpusRun) -> list[str]:
    """The questions up to the first that lacks a blind review. Where every answer has a review, any kind will do."""
    order = review_order(run.outcomes, run.settings.seed)
    reviews = {name: [run.review_of(each) for each in answers] for name, answers in order.items()}
    if any(reviews.values()) and all(map(all, reviews.values())):
        return list(order)
    sample = list(takewhile(lambda name: all(each and each.drawn for each in reviews[name]), order))
    return sample if any(reviews[name] for name in sample) else []


def corrected_marks(run: CorpusRun) -> Marks | None:
    judged, sample = run.marks(), set(random_sample(run))
    asked = max(map(len, judged.of.values()))
    if not sample or len(sample) < min(LEAST_REVIEWED, asked):
        return None
    of = {}
    for system in (system for system, marks in judged.of.items() if sample & marks.keys()):
        person = [_mark(run, each) if each.question.id in sample else None for each in run.graded(system)]
        of[system] = dict(zip(judged.of[system], rectified(list(judged.of[system].values()), person), strict=True))
    return Marks(of, run.clusters, slack(len(sample), asked))


def corrected(run: CorpusRun) -> Iterator[CorrectedRow | FailureRow]:
    sample, judged = set(random_sample(run)), run.marks()
    if marks := corrected_marks(run):
        for system, values in marks.of.items():
            figures = (judged.sample(system).mean, *share_interval(marks.sample(system)))
            yield CorrectedRow(run.name, system, len(values), len(sample & values.keys()), *figures)
    elif any((review := run.review_of(each)) and review.drawn for every in run.outcomes.values() for each in every):
        detail = (
            f"Every system's answer is reviewed for {len(sample)} of the {LEAST_REVIEWED} random questions that a "
            f"correction needs. Run `trailbench review --random {LEAST_REVIEWED}`."
        )
        yield FailureRow(run.name, "random review unfinished", "", run.name, detail)


def _mark(run: CorpusRun, outcome: Outcome) -> bool:
    return bool((review := run.review_of(outcome)) and review.decision == "correct")
