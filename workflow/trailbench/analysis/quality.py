"""Accuracy, and the evidence that was read."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import asdict

from trailbench.analysis.diagnosis import Diagnosis
from trailbench.analysis.outcome import gold_read, hops_of
from trailbench.analysis.rows import Count, Id, ModelName, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.errors import is_outage
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.text.tokens import count_tokens


@table("accuracy")
class AccuracyRow(SystemRow):
    """A system's verdicts, and its accuracy with a 95% interval."""

    correct: Count
    incorrect: Count
    refused: Count
    unjudged: Count
    errors: Count
    not_attempted: Count
    accuracy: float | None
    low: float | None
    high: float | None
    unfinished: Count = 0
    """Questions that an outage left unanswered or unjudged. While there are any, the figures are no result."""
    control: bool = False
    does_not_fit: Count = 0


@table("retrieval")
class RetrievalRow(SystemRow):
    """How often a retriever found the gold pages."""

    any_gold: Count
    all_gold: Count
    any_rate: float | None
    any_low: float | None
    any_high: float | None
    all_rate: float | None
    pages_read: float | None
    tokens_read: float | None
    right_document: Count | None = None
    right_document_first: Count | None = None


@table("evidence")
class EvidenceRow(RetrievalRow, kw_only=True):
    """How often the gold pages reached a system's model, and how it then answered."""

    right_with_gold: Count
    wrong_with_gold: Count
    right_without_gold: Count
    wrong_without_gold: Count
    right_with_all_gold: Count = 0
    wrong_with_all_gold: Count = 0


@table("diagnoses")
class DiagnosisRow(SystemRow):
    """A system's questions that count in the ranking: those that it got right, and the others by why it did not."""

    right: Count
    not_found: Count
    found_in_part: Count
    unreadable: Count
    misread: Count
    not_known: Count


@table("questions")
class QuestionRow(Struct):
    """The systems that got one question right, and those that did not."""

    corpus: Name
    id: Id
    question: str
    won_by: Name
    lost_by: Name


@table("verdicts")
class VerdictRow(Struct):
    """One answer's verdict. The criteria and `trailbench compare` are computed from these rows."""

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
    repeat: int = 1
    diagnosis: Name = ""
    """Why it was not right, as a column of `diagnoses` names it."""


class _Reading(NamedTuple):
    """What was read for one question. The tokens are not known of a team's own system."""

    question: Question
    pages: list[Page]
    tokens: int | None


def accuracy(run: CorpusRun, system: str) -> AccuracyRow:
    """Count a system's verdicts, on the questions that have a gold answer."""
    graded = run.graded_rows(system)
    answered = graded[graded.status == "ok"]
    does_not_fit = graded.status == "does_not_fit"
    unfinished = sum(is_outage(each.answer.status) or is_outage(each.judgment.status) for each in run.graded(system))
    share, low, high = run.share(graded, graded.correctness)
    return AccuracyRow(
        run.name,
        system,
        graded.id.nunique(),
        correct=run.count(answered.verdict == "correct"),
        incorrect=run.count(answered.verdict == "incorrect"),
        refused=run.count(answered.verdict == "refused"),
        unjudged=run.count(answered.verdict == "unjudged"),
        errors=run.count((graded.status != "ok") & ~does_not_fit),
        not_attempted=run.count(len(run.outcomes[system]) - len(run.attempted(system))),
        accuracy=share,
        low=low,
        high=high,
        unfinished=run.count(unfinished),
        control=system in run.controls,
        does_not_fit=run.count(does_not_fit),
    )


def retrieval(run: CorpusRun) -> Iterator[RetrievalRow]:
    """Yield what each retriever read, over every question with gold pages, whatever the sample."""
    for system, lines in run.retrievals.items():
        readings = []
        for line in lines:
            tokens = sum(count_tokens(passage.text) for passage in line.passages)
            readings.append(_Reading(run.questions[line.id], line.read, tokens))
        yield _gold_found(run, system, readings, count=int)


def evidence(run: CorpusRun, system: str) -> EvidenceRow:
    """Count the gold pages that reached a system's model, and cross that with its verdicts."""
    readings = []
    for outcome in run.attempted(system):
        if outcome.has_pages:
            tokens = None if outcome.answer.reported else outcome.answer.tokens_read
            readings.append(_Reading(outcome.question, outcome.answer.read, tokens))

    rows = run.rows(system)
    right = rows[rows.correctness == 1]
    wrong = rows[rows.correctness == 0]
    return EvidenceRow(
        **asdict(_gold_found(run, system, readings, run.count)),
        right_with_gold=run.count(right.any_gold),
        wrong_with_gold=run.count(wrong.any_gold),
        right_without_gold=run.count(~right.any_gold),
        wrong_without_gold=run.count(~wrong.any_gold),
        right_with_all_gold=run.count(right.all_gold),
        wrong_with_all_gold=run.count(wrong.all_gold),
    )


def diagnoses(run: CorpusRun, system: str) -> DiagnosisRow:
    """Count a system's answers by why they were not right. The opening, the plot and the grid all count these."""
    counted = [outcome for outcome in run.attempted(system) if run.success.of(outcome) is not None]
    tally = Counter(run.diagnosis(outcome) for outcome in counted)
    by_diagnosis = {diagnosis: run.count(tally[diagnosis]) for diagnosis in get_args(Diagnosis)}
    questions = len({outcome.question.id for outcome in counted})
    return DiagnosisRow(run.name, system, questions, right=run.count(tally[None]), **by_diagnosis)


def _gold_found(
    run: CorpusRun, system: str, readings: Sequence[_Reading], count: Callable[[int], Count]
) -> RetrievalRow:
    """Count the readings that hold gold pages, among those whose question has any."""
    readings = [reading for reading in readings if reading.question.evidence]
    with_any = []
    with_all = 0
    right_document = 0
    right_document_first = 0
    for question, pages, _ in readings:
        any_gold, all_gold = gold_read(question, pages)
        with_any.append((question, bool(any_gold)))
        gold_documents = {page.document for page in question.evidence or []}
        if all_gold:
            with_all += 1
        if any(page.document in gold_documents for page in pages):
            right_document += 1
        if pages and pages[0].document in gold_documents:
            right_document_first += 1

    tokens = [reading.tokens for reading in readings if reading.tokens is not None]
    return RetrievalRow(
        run.name,
        system,
        len({reading.question.id for reading in readings}),
        count(sum(any_gold for _, any_gold in with_any)),
        count(with_all),
        *run.share_of(with_any),
        all_rate=with_all / len(readings) if readings else None,
        pages_read=fmean(len(reading.pages) for reading in readings) if readings else None,
        tokens_read=fmean(tokens) if tokens else None,
        right_document=count(right_document),
        right_document_first=count(right_document_first),
    )


def verdicts(run: CorpusRun) -> Iterator[VerdictRow]:
    """Yield a row for every answer."""
    for outcome in run.every_outcome():
        question = outcome.question
        yield VerdictRow(
            run.name,
            outcome.system,
            question.id,
            outcome.answer.status,
            outcome.judgment.verdict,
            *outcome.gold_read,
            graded=question.answer is not None and not outcome.left_out,
            hops=hops_of(question),
            tokens=outcome.tokens,
            by=outcome.judgment.by,
            judge_status=outcome.judgment.status,
            cluster=run.clusters[question.id],
            repeat=outcome.answer.repeat,
            diagnosis=run.diagnosis(outcome) or "",
        )


def winners(run: CorpusRun) -> Iterator[QuestionRow]:
    """Yield who was right on each graded question. With repeats, a system wins one that it mostly got right."""
    by_system = run.scores().of
    for question in run.questions.values():
        asked = {system: values[question.id] for system, values in by_system.items() if question.id in values}
        if asked:
            won_by = [system for system, share in asked.items() if share > 0.5]
            lost_by = [system for system in asked if system not in won_by]
            yield QuestionRow(run.name, question.id, question.question, ", ".join(won_by), ", ".join(lost_by))
