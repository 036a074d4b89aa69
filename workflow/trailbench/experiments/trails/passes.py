"""The experiment: a cold pass, and then passes that learn, with every arm and seed kept in step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from trailbench.datasets.sampling import sampled
from trailbench.errors import is_outage
from trailbench.experiments.trails.hunters import Hunter, Result
from trailbench.experiments.trails.lanes import Lane
from trailbench.experiments.trails.records import Arm, HuntRecord
from trailbench.experiments.trails.settings import Signal, TrailSettings
from trailbench.experiments.trails.splits import draw_splits
from trailbench.indexes.forest.catalogue import Forest
from trailbench.layout import CorpusFiles
from trailbench.models.concurrency import in_flight
from trailbench.records.answers import Query, Status, Step
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.storage import read_lines

Grade = tuple[bool, Status]
"""Whether a hunt was right, and how grading it ended."""


@dataclass(frozen=True)
class Subject:
    """A system under test."""

    hunters: Callable[[int], tuple[Callable[[int], Hunter], Callable[[], int]]]
    """For a pass: the hunter of each seed, and how many hunts to keep in flight."""
    grade: Callable[[list[tuple[Question, Result]]], list[Grade]]
    """It gets a whole pass at once, so that a judge's model is loaded once a pass."""


def load_asked(files: CorpusFiles, sample: int | None, seed: int) -> list[tuple[Query, Question]]:
    """Only a question with gold pages has hops to evidence."""
    questions = {question.id: question for question in read_lines(files.questions, Question) if question.evidence}
    queries = [query for query in read_lines(files.queries, Query) if query.id in questions]
    return [(query, questions[query.id]) for query in sampled(queries, sample, seed)]


def run_passes(
    subject: Subject, forest: Forest, asked: Sequence[tuple[Query, Question]], settings: TrailSettings, seed: int
) -> Iterator[HuntRecord]:
    queries, questions = [query for query, _ in asked], {question.id: question for _, question in asked}
    lanes = [
        Lane(forest, arm, each, draw_splits(list(questions.values()), each))
        for each in range(seed, seed + settings.seeds)
        for arm in get_args(Arm)
    ]
    cold: dict[tuple[Lane, str], tuple[Result, bool]] = {}
    for number in range(settings.passes + 1):
        (hunter, slots), day = subject.hunters(number), number * settings.days_a_pass
        turns = [(lane, query) for lane in lanes for query in lane.order(queries, number)]
        results = _hunt_all(turns, hunter, slots, day, f"pass {number}")
        grades = subject.grade([(questions[result.answer.id], result) for result in results])
        for (lane, query), result, (correct, graded) in zip(turns, results, grades, strict=True):
            before, was_correct = cold.setdefault((lane, query.id), (result, correct))
            question, budget = questions[query.id], hunter(lane.seed).budget
            hops = hops_to_evidence(result.calls, question, budget)
            yield HuntRecord(
                lane.seed,
                lane.arm,
                number,
                lane.splits[query.id],
                query.id,
                hops,
                searches=sum(step.tool in ("locate", "sniff") for step in result.calls[:hops]),
                floor=min(hops, 1 + len({page.document for page in question.evidence or []})),
                tokens=result.tokens,
                correct=correct,
                status=graded if result.answer.status == "ok" else result.answer.status,
                misled_by=lane.blame(query, before, result, day) if was_correct and not correct else [],
            )
        if any(
            is_outage(result.answer.status) or is_outage(grade[1])
            for result, grade in zip(results, grades, strict=True)
        ):
            return  # later passes would learn from a wrong bit, and be paid for again once it is right
        if not number:
            continue
        for (lane, query), result, (correct, graded) in zip(turns, results, grades, strict=True):
            if settings.signal == "self":
                lane.learn(query, result, result.confident, day)
            elif graded == "ok":
                lane.learn(query, result, correct, day, _told(settings.signal, questions[query.id], result, correct))


def _told(signal: Signal, question: Question, result: Result, correct: bool) -> list[Page]:
    """The pages that mattered, as far as the signal says. The scout writes no answer, so it cites without fault."""
    if signal == "feedback" or (signal == "cited" and not correct):
        return []
    if signal == "cited" and result.answer.trace:
        return [page for page in result.answer.citations if page in result.answer.read]
    read = [page for page in result.answer.read if page.document in question.whole]
    return read + [page for page in question.evidence or [] if page.document not in {each.document for each in read}]


def _hunt_all(
    turns: list[tuple[Lane, Query]], hunter: Callable[[int], Hunter], slots: Callable[[], int], day: float, label: str
) -> list[Result]:
    return in_flight(turns, lambda turn: turn[0].hunt(hunter(turn[0].seed), turn[1], day), slots, label)


def hops_to_evidence(calls: Sequence[Step], question: Question, budget: int) -> int:
    missing = set(question.evidence or [])
    for hops, step in enumerate(calls[:budget], 1):
        if not (missing := missing - set(question.as_gold(step.read))):
            return hops
    return budget + 1
