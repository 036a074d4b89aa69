"""Accuracy, and the evidence that was read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import asdict

from trailbench.analysis.rows import Id, ModelName, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome, gold_read, total
from trailbench.errors import is_outage
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.text.tokens import count_tokens


@table("accuracy")
class AccuracyRow(SystemRow):
    correct: int
    incorrect: int
    refused: int
    unjudged: int
    errors: int
    not_attempted: int
    accuracy: float | None
    low: float | None
    high: float | None
    unfinished: int = 0
    """Questions that an outage left unanswered or unjudged. While there are any, the figures are no result."""
    control: bool = False
    does_not_fit: int = 0


@table("retrieval")
class RetrievalRow(SystemRow):
    any_gold: int
    all_gold: int
    any_rate: float | None
    any_low: float | None
    any_high: float | None
    all_rate: float | None
    pages_read: float | None
    tokens_read: float | None
    right_document: int | None = None
    right_document_first: int | None = None


@table("evidence")
class EvidenceRow(RetrievalRow, kw_only=True):
    right_with_gold: int
    wrong_with_gold: int
    right_without_gold: int
    wrong_without_gold: int
    right_with_all_gold: int = 0
    wrong_with_all_gold: int = 0


@table("questions")
class QuestionRow(Struct):
    corpus: Name
    id: Id
    question: str
    won_by: Name
    lost_by: Name


@table("verdicts")
class VerdictRow(Struct):
    corpus: Name
    system: Name
    id: Id
    status: Name
    verdict: Name
    any_gold: bool | None
    all_gold: bool | None
    graded: bool = True
    """It counts towards accuracy."""
    hops: int | None = None
    tokens: int | None = 0
    by: ModelName = ""
    judge_status: Name = "ok"
    cluster: int | None = None
    """Questions with the same number are one unit in every test."""


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that are known."""
    listed = [value for value in values if value is not None]
    return fmean(listed) if listed else None


def hops_of(question: Question) -> int | None:
    """As the question file gives them, or else the number of gold pages."""
    return question.hops or (None if question.evidence is None else len(question.evidence))


def per_correct(amount: float | None, outcomes: Iterable[Outcome]) -> float | None:
    correct = sum(outcome.correct for outcome in outcomes)
    return amount / correct if amount is not None and correct else None


def tokens_per_correct(outcomes: Sequence[Outcome]) -> float | None:
    return per_correct(total(each.tokens for each in outcomes if each.question.answer is not None), outcomes)


def accuracy(run: CorpusRun, system: str) -> AccuracyRow:
    graded = run.graded(system)
    counts = Counter(each.judgment.verdict if each.answer.status == "ok" else "errors" for each in graded)
    unfit = sum(each.answer.status == "does_not_fit" for each in graded)
    unfinished = sum(is_outage(each.answer.status) or is_outage(each.judgment.status) for each in graded)
    apart = (counts["correct"], counts["incorrect"], counts["refused"], counts["unjudged"], counts["errors"] - unfit)
    return AccuracyRow(
        run.name,
        system,
        len(graded),
        *apart,
        len(run.outcomes[system]) - len(run.attempted(system)),
        *run.share((each.question, each.correct) for each in graded),
        unfinished,
        system in run.controls,
        unfit,
    )


def retrieval(run: CorpusRun) -> Iterator[RetrievalRow]:
    """Over every question with gold pages, whatever the sample."""
    for system, lines in run.retrievals.items():
        readings = [
            (run.questions[line.id], line.read, sum(count_tokens(passage.text) for passage in line.passages))
            for line in lines
        ]
        yield _reading(run, system, readings)


def evidence(run: CorpusRun, system: str) -> EvidenceRow:
    known = (each for each in run.attempted(system) if each.has_pages)
    readings = [
        (each.question, each.answer.read, None if each.answer.reported else each.answer.tokens_read) for each in known
    ]
    crossed = Counter((each.correct, each.gold_read[0]) for each in run.graded(system))
    with_all = [each.correct for each in run.graded(system) if each.gold_read[1]]
    return EvidenceRow(
        **asdict(_reading(run, system, readings)),
        right_with_gold=crossed[True, True],
        wrong_with_gold=crossed[False, True],
        right_without_gold=crossed[True, False],
        wrong_without_gold=crossed[False, False],
        right_with_all_gold=with_all.count(True),
        wrong_with_all_gold=with_all.count(False),
    )


def _reading(run: CorpusRun, system: str, readings: Sequence[tuple[Question, list[Page], int | None]]) -> RetrievalRow:
    readings = [reading for reading in readings if reading[0].evidence]
    found = [gold_read(question, read) for question, read, _ in readings]
    some, every = sum(bool(any_gold) for any_gold, _ in found), sum(bool(all_gold) for _, all_gold in found)
    return RetrievalRow(
        run.name,
        system,
        len(readings),
        some,
        every,
        *run.share((question, bool(gold_read(question, read)[0])) for question, read, _ in readings),
        all_rate=every / len(readings) if readings else None,
        pages_read=mean(len(read) for _, read, _ in readings),
        tokens_read=mean(tokens for *_, tokens in readings),
        right_document=sum(
            any(_is_of_gold_document(page, question) for page in read) for question, read, _ in readings
        ),
        right_document_first=sum(_is_of_gold_document(read[0], question) for question, read, _ in readings if read),
    )


def _is_of_gold_document(page: Page, question: Question) -> bool:
    return any(gold.document == page.document for gold in question.evidence or [])


def verdicts(run: CorpusRun) -> list[VerdictRow]:
    return [
        VerdictRow(
            run.name,
            system,
            each.question.id,
            each.answer.status,
            each.judgment.verdict,
            *each.gold_read,
            graded=each.question.answer is not None and not each.left_out,
            hops=hops_of(each.question),
            tokens=each.tokens,
            by=each.judgment.by,
            judge_status=each.judgment.status,
            cluster=run.clusters[each.question.id],
        )
        for system, outcomes in run.outcomes.items()
        for each in outcomes
    ]


def winners(run: CorpusRun) -> list[QuestionRow]:
    results: defaultdict[str, dict[bool, list[str]]] = defaultdict(lambda: {True: [], False: []})
    for system in run.outcomes:
        for outcome in run.graded(system):
            results[outcome.question.id][outcome.correct].append(system)
    return [
        QuestionRow(run.name, name, question.question, ", ".join(results[name][True]), ", ".join(results[name][False]))
        for name, question in run.questions.items()
        if name in results
    ]
