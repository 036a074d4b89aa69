"""What the grid of report.html shows. Each question's answers are packed apart, and unpacked when one is opened."""

import base64
import gzip
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from trailbench.analysis.slices import labels_of
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.judging.reviews import Reviews, subject_of
from trailbench.records.answers import Step
from trailbench.records.documents import Page
from trailbench.records.reviews import Review
from trailbench.report.excerpts import excerpts
from trailbench.report.formatting import without_folders

TRACE_CHARACTERS = 22_000_000
"""Of all traces together. Packed, this much English fits the 25 MB that GitHub takes as an attachment."""
LONGEST_TEXT = 6000


@dataclass(frozen=True)
class Grid:
    index: str
    answers: list[str]
    """For each question of the index."""
    longest: int
    """The characters that are kept of each part of a step."""
    clipped: bool
    subjects: dict[tuple[str, str], str]
    """Whether a name in a corpus is a question's `id` or a `document` that some question is about."""


def build_grid(runs: Sequence[CorpusRun], reviews: Reviews) -> Grid:
    steps = (step for run in runs for every in run.outcomes.values() for each in every for step in each.answer.trace)
    lengths = np.array([len(text) for step in steps for text in _texts(step)], dtype=int)
    longest = LONGEST_TEXT
    while np.minimum(lengths, longest).sum() > TRACE_CHARACTERS:
        longest = longest * 4 // 5
    questions, answers = list[dict[str, Any]](), []
    for run, outcomes in _rows(runs):
        question = outcomes[0].question
        questions.append(
            {
                "corpus": run.name,
                "id": question.id,
                "text": question.question,
                "gold": question.answer,
                "pages": _pages(question.evidence or []),
                "labels": labels_of(question, run),
                "documents": sorted({question.document or "", *(x.document for x in question.evidence or [])} - {""}),
                "whole": question.whole,
                "modelLabelled": question.labelled_by == "model",
                "review": _review(reviews.get(subject_of(question))),
                "cells": [_cell(each, run.review_of(each)) for each in outcomes],
            }
        )
        answers.append(_packed([_answer(each, longest) for each in outcomes]))
    index = {"systems": list(runs[0].outcomes), "corpora": [run.name for run in runs], "questions": questions}
    index["controls"] = sorted(runs[0].controls)
    subjects = {(each["corpus"], each["id"]): "id" for each in questions}
    subjects |= {(each["corpus"], name): "document" for each in questions for name in each["documents"]} | subjects
    return Grid(_packed(index), answers, longest, bool((lengths > longest).any()), subjects)


def _rows(runs: Sequence[CorpusRun]) -> Iterator[tuple[CorpusRun, tuple[Outcome, ...]]]:
    for run in runs:
        yield from ((run, outcomes) for outcomes in zip(*run.outcomes.values(), strict=True))


def _cell(outcome: Outcome, review: Review | None) -> dict[str, object]:
    question, answer = outcome.question, outcome.answer
    state: str = outcome.judgment.verdict
    if answer.status != "ok":
        state = "skipped" if outcome.left_out else "unfit" if answer.status == "does_not_fit" else "error"
    elif question.answer is None:
        state = "ungraded"
    return {"state": state, "found": outcome.gold_read[0], "all": outcome.gold_read[1], "review": _review(review)}


def _answer(outcome: Outcome, longest: int) -> dict[str, object]:
    answer = outcome.answer
    return {
        "answer": _start(answer.answer, LONGEST_TEXT),
        "status": answer.status,
        "error": _start(without_folders(answer.error or ""), LONGEST_TEXT),
        "by": without_folders(outcome.judgment.by),
        "reason": _start(without_folders(outcome.judgment.reason), LONGEST_TEXT),
        "read": _pages(answer.read),
        "cited": _pages(answer.citations),
        "tokens": outcome.tokens,
        "outOfSteps": answer.out_of_steps,
        "steps": [_step(step, outcome, longest) for step in answer.trace],
    }


def _step(step: Step, outcome: Outcome, longest: int) -> tuple[object, ...]:
    seen = excerpts(step.observation, longest, outcome.question, outcome.answer.citations)
    said = (_start(text, longest) for text in (step.argument, step.thought))
    return step.tool, *said, list(map(tuple, seen)), _pages(step.read), step.cut, step.gave_way, step.forager


def _texts(step: Step) -> tuple[str, str, str]:
    return step.argument, step.thought, step.observation


def _start(text: str, longest: int) -> tuple[str, int]:
    """And the number of characters that follow it."""
    return text[:longest], max(0, len(text) - longest)


def _pages(pages: Sequence[Page]) -> list[tuple[str, int]]:
    return [(page.document, page.page) for page in pages]


def _review(review: Review | None) -> dict[str, str] | None:
    return {"decision": review.decision, "note": review.note} if review else None


def _packed(value: object) -> str:
    """In base64, no text can end the element that holds it."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(value), compresslevel=6, mtime=0)).decode()
