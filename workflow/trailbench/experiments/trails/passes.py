"""The loop of the trail experiment: a cold pass, and then passes that learn, with every arm and seed kept in step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from trailbench.datasets.sampling import sampled
from trailbench.errors import is_outage
from trailbench.experiments.trails.arms import ArmRun
from trailbench.experiments.trails.drivers import HuntDriver, HuntResult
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


class HuntGrade(NamedTuple):
    """Whether a hunt was right, and how grading it ended."""

    correct: bool
    status: Status


class PassDrivers(NamedTuple):
    """The means of hunting during one pass."""

    for_seed: Callable[[int], HuntDriver]
    slots: Callable[[], int]
    """Returns how many hunts to keep in flight."""


@dataclass(frozen=True)
class SystemUnderTest:
    """How the experiment runs a system and grades its hunts."""

    start_pass: Callable[[int], PassDrivers]
    """Takes the number of the pass."""
    grade: Callable[[list[tuple[Question, HuntResult]]], list[HuntGrade]]
    """Takes a whole pass at once, so that a judge's model is loaded once a pass."""


class _GradedHunt(NamedTuple):
    """One arm's hunt for one question, with its grade."""

    arm_run: ArmRun
    query: Query
    question: Question
    result: HuntResult
    grade: HuntGrade


def load_asked(files: CorpusFiles, sample: int | None, seed: int) -> list[tuple[Query, Question]]:
    """Load a sample of the questions that have gold pages, since only those have hops to evidence."""
    questions = {question.id: question for question in read_lines(files.questions, Question) if question.evidence}
    queries = [query for query in read_lines(files.queries, Query) if query.id in questions]
    return [(query, questions[query.id]) for query in sampled(queries, sample, seed)]


def run_passes(
    system: SystemUnderTest, forest: Forest, asked: Sequence[tuple[Query, Question]], settings: TrailSettings, seed: int
) -> Iterator[HuntRecord]:
    """Yield a record of every hunt. The arms learn after each pass but the cold one, and an outage ends the passes."""
    queries = [query for query, _ in asked]
    questions = {question.id: question for _, question in asked}
    arm_runs = _start_arms(forest, list(questions.values()), range(seed, seed + settings.seeds))
    cold_hunts: dict[tuple[ArmRun, str], _GradedHunt] = {}
    for number in range(settings.passes + 1):
        day = number * settings.days_a_pass
        drivers = system.start_pass(number)
        tasks = [(arm_run, query) for arm_run in arm_runs for query in arm_run.shuffled(queries, number)]
        results = _hunt_all(tasks, drivers, day, f"pass {number}")
        grades = system.grade([(questions[result.answer.id], result) for result in results])
        hunts = [
            _GradedHunt(arm_run, query, questions[query.id], result, grade)
            for (arm_run, query), result, grade in zip(tasks, results, grades, strict=True)
        ]
        for hunt in hunts:
            cold = cold_hunts.setdefault((hunt.arm_run, hunt.query.id), hunt)
            budget = drivers.for_seed(hunt.arm_run.seed).budget
            yield _record(hunt, cold, number, day, budget)
        if any(is_outage(hunt.result.answer.status) or is_outage(hunt.grade.status) for hunt in hunts):
            return  # later passes would learn from a wrong grade, and be paid for again once it is right
        if number > 0:
            for hunt in hunts:
                _learn(hunt, settings.signal, day)


def _start_arms(forest: Forest, questions: list[Question], seeds: range) -> list[ArmRun]:
    """Start every arm under every seed. The arms of one seed have the same splits."""
    arm_runs = []
    for seed in seeds:
        splits = draw_splits(questions, seed)
        arm_runs += [ArmRun(forest, arm, seed, splits) for arm in get_args(Arm)]
    return arm_runs


def _hunt_all(tasks: list[tuple[ArmRun, Query]], drivers: PassDrivers, day: float, label: str) -> list[HuntResult]:
    """Run the hunts of one pass concurrently, and return their results in order."""

    def hunt(task: tuple[ArmRun, Query]) -> HuntResult:
        arm_run, query = task
        return arm_run.hunt(drivers.for_seed(arm_run.seed), query, day)

    return in_flight(tasks, hunt, drivers.slots, label)


def _record(hunt: _GradedHunt, cold: _GradedHunt, pass_number: int, day: float, budget: int) -> HuntRecord:
    """Return the record of a hunt. `cold` is the same arm's hunt for the question in the cold pass."""
    arm_run, query, question, result, grade = hunt
    hops = hops_to_evidence(result.calls, question, budget)
    documents = {page.document for page in question.evidence or []}
    went_wrong = cold.grade.correct and not grade.correct
    return HuntRecord(
        seed=arm_run.seed,
        arm=arm_run.arm,
        number=pass_number,
        split=arm_run.splits[query.id],
        id=query.id,
        hops=hops,
        searches=sum(1 for step in result.calls[:hops] if step.tool in ("locate", "sniff")),
        floor=min(hops, 1 + len(documents)),
        tokens=result.tokens,
        correct=grade.correct,
        status=grade.status if result.answer.status == "ok" else result.answer.status,
        misled_by=arm_run.blame(query, cold.result, result, day) if went_wrong else [],
    )


def _learn(hunt: _GradedHunt, signal: Signal, day: float) -> None:
    """Tell a hunt's arm as much about the hunt as the signal allows."""
    arm_run, query, question, result, grade = hunt
    if signal == "self":
        arm_run.learn(query, result, result.confident, day)
    elif grade.status == "ok":
        pages = _pages_that_mattered(signal, question, result, grade.correct)
        arm_run.learn(query, result, grade.correct, day, pages)


def _pages_that_mattered(signal: Signal, question: Question, result: HuntResult, correct: bool) -> list[Page]:
    """Return the pages that mattered to a hunt, as far as the signal reveals them."""
    answer = result.answer
    if signal == "feedback":
        return []
    if signal == "cited":
        if not correct:
            return []
        # The scout has no trace. It writes no answer, so it is taken to cite the evidence without fault.
        if answer.trace:
            return [page for page in answer.citations if page in answer.read]
    # Where any part of a document counts as evidence, the parts that were read stand for it.
    parts_read = [page for page in answer.read if page.document in question.whole]
    covered = {page.document for page in parts_read}
    other_evidence = [page for page in question.evidence or [] if page.document not in covered]
    return parts_read + other_evidence


def hops_to_evidence(calls: Sequence[Step], question: Question, budget: int) -> int:
    """Count the calls made until all the evidence was read. If it was not within the budget, return one more."""
    missing = set(question.evidence or [])
    for hops, step in enumerate(calls[:budget], 1):
        missing -= set(question.as_gold(step.read))
        if not missing:
            return hops
    return budget + 1
