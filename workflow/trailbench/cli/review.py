"""`trailbench review`: stepping through questions and verdicts in a terminal, or taking in a report's marks."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TypeVar

import typer

from trailbench.analysis.correction import LEAST_REVIEWED
from trailbench.analysis.doubts import Doubt
from trailbench.analysis.outcome import read_outcomes
from trailbench.config.settings import Settings
from trailbench.config.strict import suggest
from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.records import Candidate, surviving
from trailbench.judging.reviews import GRADES, add_review, every_review, read_reviews, subject_of, take_in
from trailbench.judging.scorer_registry import other_scorers
from trailbench.layout import CorpusFiles
from trailbench.records.gold import Question
from trailbench.records.reviews import Decision, Review, Subject
from trailbench.report.review_cases import AnswersToReview, ReviewCase
from trailbench.storage import digest, read_lines

_Choice = TypeVar("_Choice", bound=str)

_OF_ANSWER: dict[str, Decision] = {"c": "correct", "i": "incorrect", "r": "refused"}
_OF_QUESTION: dict[str, Decision] = {"a": "approved", "r": "rejected"}
_GRADES = {grade[0]: grade for grade in GRADES}
# In a terminal, these could rewrite what the reviewer sees.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def review(
    settings: Settings, again: bool, random: int | None = None, question: str | None = None, reviewer: str = ""
) -> None:
    """Ask for a decision on each case that has none, and save each at once.

    `random` draws that many questions. `question` is the id of the one question to review, even if it has been.
    """
    if random and question:
        raise TrailbenchError("A question that you choose is no random one: give --random or --question.")
    if random:
        in_order = [case for answers in _answers(settings) for case in answers.drawn(random, settings.seed)]
    else:
        in_order = sorted(_every_case(settings), key=lambda case: (case.doubt, digest(case.subject)))
    if question:
        in_order = _of_question(question, in_order, settings)
    cases: dict[Subject, ReviewCase] = {}
    for case in in_order:
        cases.setdefault(case.subject, case)
    if not cases:
        raise TrailbenchError(
            "There are no verdicts or synthetic questions in this folder. Run the workflow first. "
            "Answers with no gold answer are reviewed with --random or --question."
        )

    done = {subject for subject, earlier in read_reviews(settings.reviews).items() if earlier.drawn or not random}
    waiting = [case for subject, case in cases.items() if again or question or subject not in done]
    saved = _step_through(waiting, settings.reviews, bool(random), reviewer)
    print(f"\nSaved {saved} of {len(waiting)} in {settings.reviews}. Run the workflow to update the report.")
    if random and random < LEAST_REVIEWED:
        print(f"A correction needs {LEAST_REVIEWED} questions of a corpus, or all that it has.")


def take_in_marks(settings: Settings, files: list[Path]) -> None:
    """Add the marks that were saved from a report to the study's reviews. If any file is at fault, none is added."""
    marks = []
    for file in files:
        if not file.is_file():
            raise TrailbenchError(f"There is no file {file}.")
        in_file = every_review(file)
        if not in_file:
            raise TrailbenchError(f"{file} has no marks.")
        marks += in_file

    answered = {outcome.question.question for each in _answers(settings) for outcome in chain(*each.outcomes.values())}
    strangers = sum(mark.question not in answered for mark in marks)
    if strangers == len(marks):
        raise TrailbenchError("No mark is about a question that was answered in this folder. Is it another study's?")
    added = take_in(marks, settings.reviews)
    print(f"Added {added} of {len(marks)} marks to {settings.reviews}. Run the workflow to update the report.")
    if added < len(marks):
        print("It had the others already, or later ones by the same reviewer.")
    if strangers:
        print(f"{strangers} are about questions that this study no longer has. They are kept, and not used.")


def _step_through(cases: list[ReviewCase], path: Path, is_random: bool, reviewer: str) -> int:
    """Show each case and save its decision, until the reviewer quits. Return how many were saved."""
    saved = 0
    with suppress(typer.Abort):
        for number, case in enumerate(cases, 1):
            text = "\n".join([case.introduction(), *case.lines])
            print(_CONTROLS.sub("\ufffd", f"\n[{number}/{len(cases)}] {text}"))
            _, _, answer = case.subject
            # To skip the hard ones would make the sample no random one.
            scores = {scorer: _ask_score(asked) for scorer, asked in case.scores.items()}
            choices = _OF_QUESTION if answer is None else _OF_ANSWER
            decision: Decision | None = "scored" if scores else _ask(choices, may_skip=not is_random)
            if decision is None:
                continue
            note = ""
            try:
                note = typer.prompt("Note", default="", show_default=False)
            finally:
                add_review(path, Review(*case.subject, decision, note, case.question.id, is_random, scores, reviewer))
                saved += 1
    return saved


def _answers(settings: Settings) -> Iterator[AnswersToReview]:
    """Yield the answers on each corpus that has any."""
    for files in map(CorpusFiles, settings.evaluate):
        systems = [system for system in settings.systems if files.judgments(system).exists()]
        if systems:
            scorers = {str(entry): entry for entry in other_scorers(settings, read_lines(files.questions, Question))}
            outcomes = {system: read_outcomes(files, system, scorers=list(scorers)) for system in systems}
            yield AnswersToReview(Library(files), outcomes, scorers)


def _every_case(settings: Settings) -> Iterator[ReviewCase]:
    """Yield every synthetic question that passed its checks, and every answer that has a gold answer."""
    for files in map(CorpusFiles, settings.evaluate):
        if files.candidates.exists():
            library = Library(files)
            for candidate in surviving(read_lines(files.candidates, Candidate)):
                question = candidate.as_question()
                lines = [f"Reasoning: {candidate.proposed.reasoning}"]
                yield ReviewCase(Doubt(-1, "a model wrote it"), library, question, subject_of(question), lines)
    for answers in _answers(settings):
        yield from answers.verdicts()


def _of_question(question_id: str, cases: list[ReviewCase], settings: Settings) -> list[ReviewCase]:
    """Return those of the cases that are about one question, and the cases of its answers' scores."""
    chosen = [case for case in cases if case.question.id == question_id]
    chosen += [case for answers in _answers(settings) for case in answers.scores_of(question_id)]
    if not chosen:
        hint = suggest(question_id, {case.question.id for case in cases})
        raise TrailbenchError(f"No question `{question_id}` has a verdict or a score to review. {hint}"[:500])
    return chosen


def _ask_score(asked: str) -> float:
    """Prompt for a score of an answer, in four grades."""
    print(asked)
    grade = _ask(_GRADES, may_skip=False)
    assert grade is not None
    return GRADES[grade]


def _ask(choices: Mapping[str, _Choice], may_skip: bool) -> _Choice | None:
    """Prompt until the reviewer gives one of these decisions, or skips, or quits."""
    offered = [f"[{key}]{word[1:]}" for key, word in choices.items()]
    if may_skip:
        offered.append("[s]kip")
    offered.append("[q]uit")
    while True:
        key = typer.prompt(", ".join(offered)).strip().lower()[:1]
        if key == "q":
            raise typer.Abort
        if key in choices:
            return choices[key]
        if key == "s" and may_skip:
            return None
