"""What the grid of report.html shows. Each question's answers are packed apart, and unpacked when one is opened."""

import base64
import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from trailbench.analysis.outcome import Outcome
from trailbench.analysis.slices import labels_of
from trailbench.analysis.study import CorpusRun
from trailbench.judging.reviews import GRADES, Reviews, in_words, subject_of, subject_of_scores
from trailbench.records.answers import Step
from trailbench.records.documents import Page
from trailbench.records.reviews import Review, Subject
from trailbench.records.scores import AnswerScore
from trailbench.report.excerpts import excerpts
from trailbench.report.formatting import without_folders
from trailbench.report.pictures import PagePictures, draw_pages
from trailbench.report.review_cases import AnswersToReview, questions_on_scores
from trailbench.report.terms import describe_diagnoses
from trailbench.storage import digest
from trailbench.systems.base.history import recent_turns

TRACE_CHARACTERS = 20_000_000
"""The limit on all traces together. Packed, this much English fits the 25 MB that GitHub takes as an attachment."""
LONGEST_TEXT = 6000
MOST_DRAWN = 50
"""The questions of a corpus that can be reviewed blind in the page."""


@dataclass(frozen=True)
class Grid:
    """The packed data of the grid."""

    index: str
    answers: list[str]
    """The packed answers to each question of the index."""
    sample: str
    """The packed cases of the blind review."""
    pictures_left_out: int
    longest: int
    """The characters that are kept of each part of a step."""
    clipped: bool
    subjects: dict[tuple[str, str], str]
    """Whether a name in a corpus is a question's `id` or a `document` that some question is about."""


def build_grid(runs: Sequence[CorpusRun], reviews: Reviews) -> Grid:
    """Pack every question with each system's answer to it."""
    longest, is_clipped = _text_limit(runs)
    pictures = draw_pages(runs, runs[0].settings.report_pages)
    questions = []
    answers = []
    for run in runs:
        for outcomes in zip(*run.outcomes.values(), strict=True):
            questions.append(_question(run, outcomes, reviews))
            answers.append(_packed([_answer(outcome, run, pictures[run.name], longest) for outcome in outcomes]))

    index = {
        "systems": list(runs[0].outcomes),
        "corpora": [run.name for run in runs],
        "questions": questions,
        "controls": sorted(runs[0].controls),
        "diagnoses": describe_diagnoses(),
        "grades": GRADES,
    }
    subjects: dict[tuple[str, str], str] = {}
    for question in questions:
        subjects |= {(question["corpus"], document): "document" for document in question["documents"]}
    subjects |= {(question["corpus"], question["id"]): "id" for question in questions}
    sample = [case for run in runs for case in _blind_cases(run)]
    left_out = sum(of_corpus.left_out for of_corpus in pictures.values())
    return Grid(_packed(index), answers, _packed(sample), left_out, longest, is_clipped, subjects)


def _blind_cases(run: CorpusRun) -> list[dict[str, object]]:
    """Return the random sample of a corpus, as `trailbench review --random` shows it."""
    cases: dict[Subject, dict[str, object]] = {}
    introductions = {}
    for case in AnswersToReview(run.library, run.outcomes, run.scorer_entries).drawn(MOST_DRAWN, run.settings.seed):
        question_id = case.question.id
        if question_id not in introductions:
            introductions[question_id] = case.introduction()
        shown = {"draw": case.draw, "shown": [introductions[question_id], *case.lines]}
        cases.setdefault(case.subject, _markable(case.subject, question_id, case.scores) | shown)
    return list(cases.values())


def _markable(subject: Subject, question_id: str, asked: Mapping[str, str]) -> dict[str, object]:
    """Return what the page needs to write a review: of these scores, or with none, of the verdict."""
    return {"key": _key(subject), "subject": subject, "id": question_id, "asked": asked}


def _key(subject: Subject) -> str:
    """Return the name under which a browser keeps the marks on a subject."""
    return digest(subject)[:12]


def _subjects(outcome: Outcome) -> tuple[Subject | None, Subject | None]:
    """Return the subject of a review of an answer's verdict, and of one of its scores, where it has them."""
    question = outcome.question
    if outcome.answer.status != "ok":
        return None, None
    has_scores = any(score.value is not None for score in outcome.scores.values())
    return (
        subject_of(question, outcome.answer) if question.answer is not None else None,
        subject_of_scores(question, outcome.answer) if has_scores else None,
    )


def _text_limit(runs: Sequence[CorpusRun]) -> tuple[int, bool]:
    """Return how many characters of each part of a step can be kept, and whether any part has more."""
    sizes = []
    for run in runs:
        for outcome in run.every_outcome():
            sizes += [len(text) for step in outcome.answer.trace for text in _texts(step)]
            if outcome.answer.reported:
                sizes += [len(text) for text in outcome.answer.reported.passages or []]
    lengths = np.array(sizes, dtype=int)
    longest = LONGEST_TEXT
    while np.minimum(lengths, longest).sum() > TRACE_CHARACTERS:
        longest = longest * 4 // 5
    return longest, bool((lengths > longest).any())


def _question(run: CorpusRun, outcomes: Sequence[Outcome], reviews: Reviews) -> dict[str, Any]:
    """Return one row of the grid: a question, and a cell for each system."""
    question = outcomes[0].question
    documents = {page.document for page in question.evidence or []}
    if question.document:
        documents.add(question.document)
    return {
        "corpus": run.name,
        "id": question.id,
        "repeat": outcomes[0].answer.repeat if run.repeats > 1 else None,
        "text": question.question,
        "history": recent_turns(question.history),
        "gold": question.answer,
        "pages": _pages(question.evidence or []),
        "labels": labels_of(question, run),
        "documents": sorted(documents),
        "whole": question.whole,
        "counted": any(run.success.of(outcome) is not None for outcome in outcomes),
        "modelLabelled": question.labelled_by == "model",
        "review": _review(reviews.get(subject_of(question))),
        "cells": [_cell(outcome, run) for outcome in outcomes],
    }


def _cell(outcome: Outcome, run: CorpusRun) -> dict[str, object]:
    any_gold, all_gold = outcome.gold_read
    review = run.review_of(outcome) or (run.review_of_scores(outcome) if outcome.scores else None)
    return {
        "state": _state(outcome, run),
        "found": any_gold,
        "all": all_gold,
        "diagnosis": run.diagnosis(outcome),
        "review": _review(review),
        "keys": [_key(subject) for subject in _subjects(outcome) if subject],
    }


def _state(outcome: Outcome, run: CorpusRun) -> str:
    """Return the word for a cell that page.js gives a sign and a name."""
    if outcome.left_out:
        return "skipped"
    if outcome.answer.status == "does_not_fit":
        return "unfit"
    if outcome.answer.status != "ok":
        return "error"
    if outcome.question.answer is None:
        return {True: "good", False: "lacking", None: "ungraded"}[run.success.of(outcome)]
    return outcome.judgment.verdict


def _answer(outcome: Outcome, run: CorpusRun, pictures: PagePictures, longest: int) -> dict[str, object]:
    """Return what the page shows when a cell is opened."""
    answer = outcome.answer
    of_verdict, of_scores = _subjects(outcome)
    markable = []
    if of_verdict:
        markable.append(_markable(of_verdict, answer.id, {}))
    if of_scores:
        markable.append(_markable(of_scores, answer.id, questions_on_scores(outcome, run.scorer_entries)))
    return {
        "markable": markable,
        "pictures": pictures.of(outcome),
        "own": answer.reported is not None,
        "documents": answer.reported.documents if answer.reported else [],
        "answer": _start(answer.answer, LONGEST_TEXT),
        "unsupported": sorted({span for score in outcome.scores.values() for span in score.unsupported}),
        "status": answer.status,
        "passages": [_start(text, longest) for text in answer.reported.passages or []] if answer.reported else None,
        "error": _start(without_folders(answer.error or ""), LONGEST_TEXT),
        "by": without_folders(outcome.judgment.by),
        "reason": _start(without_folders(outcome.judgment.reason), LONGEST_TEXT),
        "scores": [_score(score, longest) for score in outcome.scores.values()],
        "read": _pages(answer.read),
        "cited": _pages(answer.citations),
        "tokens": outcome.tokens,
        "outOfSteps": answer.out_of_steps,
        "steps": [_step(step, outcome, longest) for step in answer.trace],
    }


def _score(score: AnswerScore, longest: int) -> dict[str, object]:
    reason = _start(without_folders(score.reason), longest)
    return {"scorer": score.scorer, "value": score.value, "by": without_folders(score.by), "reason": reason}


def _step(step: Step, outcome: Outcome, longest: int) -> tuple[object, ...]:
    """Return one step of a trace, in the order that answer.js reads."""
    seen = excerpts(step.observation, longest, outcome.question, outcome.answer.citations)
    argument = _start(step.argument, longest)
    thought = _start(step.thought, longest)
    return (
        step.tool,
        argument,
        thought,
        list(map(tuple, seen)),
        _pages(step.read),
        step.cut,
        step.gave_way,
        step.forager,
    )


def _texts(step: Step) -> tuple[str, str, str]:
    return step.argument, step.thought, step.observation


def _start(text: str, longest: int) -> tuple[str, int]:
    """Return the start of a text, and the number of characters that follow it."""
    return text[:longest], max(0, len(text) - longest)


def _pages(pages: Sequence[Page]) -> list[tuple[str, int]]:
    return [(page.document, page.page) for page in pages]


def _review(review: Review | None) -> dict[str, str] | None:
    return {"decision": in_words(review), "note": review.note, "reviewer": review.reviewer} if review else None


def _packed(value: object) -> str:
    """Return a value as compressed JSON in base64, in which no text can end the element that holds it."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(value), compresslevel=6, mtime=0)).decode()
