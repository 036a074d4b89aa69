"""Stepping through synthetic questions and verdicts. Nothing that is shown, nor its order, says whose answer it is."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TypeVar

import typer
from msgspec.structs import replace

from trailbench.analysis.correction import LEAST_REVIEWED, review_order
from trailbench.analysis.doubts import Doubt, doubt_of
from trailbench.analysis.outcome import Outcome, compared, read_outcomes
from trailbench.config.scorers import ScorerEntry
from trailbench.config.settings import Settings
from trailbench.datasets.questions.evidence import every_gold_page
from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.records import Candidate, surviving
from trailbench.judging.passages import passages_of
from trailbench.judging.reviews import GRADES, add_review, read_reviews, subject_of, subject_of_scores
from trailbench.judging.scorer_registry import other_scorers, question_for_reviewer
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.records.reviews import Decision, Review, Subject
from trailbench.report.excerpts import likeness
from trailbench.storage import digest, read_lines
from trailbench.systems.base.history import recent_turns

_Choice = TypeVar("_Choice", bound=str)

EVIDENCE_LINES = 12
LINE_CHARACTERS = 300
_OF_ANSWER: dict[str, Decision] = {"c": "correct", "i": "incorrect", "r": "refused"}
_OF_QUESTION: dict[str, Decision] = {"a": "approved", "r": "rejected"}
_GRADES = {grade[0]: grade for grade in GRADES}
# In a terminal, these could rewrite what the reviewer sees.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class _ReviewCase:
    """One thing to review: a synthetic question, or an answer."""

    doubt: Doubt
    files: CorpusFiles
    question: Question
    subject: Subject
    lines: list[str]
    """What is shown after the gold answer."""
    scores: Mapping[str, str] = field(default_factory=dict)
    """Where the case is an answer's scores, what the reviewer is asked in the place of each scorer."""


def review(settings: Settings, again: bool, random: int | None = None) -> None:
    """Ask for a decision on each case that has none, and save each at once. `random` draws that many questions."""
    if random:
        in_order = list(_drawn_cases(settings, random))
    else:
        in_order = sorted(_every_case(settings), key=lambda case: (case.doubt, digest(case.subject)))
    cases: dict[Subject, _ReviewCase] = {}
    for case in in_order:
        cases.setdefault(case.subject, case)
    if not cases:
        raise TrailbenchError(
            "There are no verdicts or synthetic questions in this folder. Run the workflow first. "
            "Answers with no gold answer are reviewed with --random."
        )

    done = {subject for subject, earlier in read_reviews(settings.reviews).items() if earlier.drawn or not random}
    waiting = [case for subject, case in cases.items() if again or subject not in done]
    saved = _step_through(waiting, settings.reviews, is_random=bool(random))
    print(f"\nSaved {saved} of {len(waiting)} in {settings.reviews}. Run the workflow to update the report.")
    if random and random < LEAST_REVIEWED:
        print(f"A correction needs {LEAST_REVIEWED} questions of a corpus, or all that it has.")


def _step_through(cases: list[_ReviewCase], path: Path, is_random: bool) -> int:
    """Show each case and save its decision, until the reviewer quits. Return how many were saved."""
    saved = 0
    with suppress(typer.Abort):
        for number, case in enumerate(cases, 1):
            print(_CONTROLS.sub("\ufffd", f"\n[{number}/{len(cases)}] {_describe(case)}"))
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
                add_review(path, Review(*case.subject, decision, note, case.question.id, is_random, scores))
                saved += 1
    return saved


def _outcomes(files: CorpusFiles, settings: Settings) -> dict[str, list[Outcome]]:
    systems = [system for system in settings.systems if files.judgments(system).exists()]
    scorers = list(_scorers(files, settings)) if systems else []
    return {system: read_outcomes(files, system, scorers=scorers) for system in systems}


def _scorers(files: CorpusFiles, settings: Settings) -> dict[str, ScorerEntry]:
    return {str(entry): entry for entry in other_scorers(settings, read_lines(files.questions, Question))}


def _every_case(settings: Settings) -> Iterator[_ReviewCase]:
    """Yield every synthetic question that passed its checks, and every answer that has a gold answer."""
    for files in map(CorpusFiles, settings.evaluate):
        candidates = read_lines(files.candidates, Candidate) if files.candidates.exists() else []
        for candidate in surviving(candidates):
            question = candidate.as_question()
            lines = [f"Reasoning: {candidate.proposed.reasoning}"]
            yield _ReviewCase(Doubt(-1, "a model wrote it"), files, question, subject_of(question), lines)

        for outcome in chain(*_outcomes(files, settings).values()):
            if outcome.answer.status == "ok" and outcome.question.answer is not None:
                judgment = outcome.judgment
                lines = [f"Answer: {outcome.answer.answer}", f"Verdict: {judgment.verdict}. {judgment.reason}"]
                yield _ReviewCase(doubt_of(outcome), files, outcome.question, _subject(outcome), lines)


def _drawn_cases(settings: Settings, questions: int) -> Iterator[_ReviewCase]:
    """Yield every answer to the first questions of a random order, with no verdict shown."""
    for files in map(CorpusFiles, settings.evaluate):
        outcomes = compared(_outcomes(files, settings))
        order = review_order(outcomes, settings.seed)
        for answers in list(order.values())[:questions]:
            for outcome in sorted(answers, key=lambda outcome: digest(_subject(outcome))):
                lines = [f"Answer: {outcome.answer.answer}"]
                yield _ReviewCase(Doubt(0, "drawn at random"), files, outcome.question, _subject(outcome), lines)
        for answers in list(review_order(outcomes, settings.seed, of_scores=True).values())[:questions]:
            yield from sorted(_score_cases(files, answers, settings), key=lambda case: digest(case.subject))


def _score_cases(files: CorpusFiles, answers: list[Outcome], settings: Settings) -> Iterator[_ReviewCase]:
    """Yield each answer to one question, with what all systems read and what its own did."""
    entries = _scorers(files, settings)
    for outcome in answers:
        question = outcome.question
        pooled = {passage for other in answers for passage in passages_of(other.answer)}
        as_answered = replace(question, answer=outcome.answer.answer)
        lines = [
            _likeliest_lines("What any system read", sorted(pooled), replace(question, question=question.asked)),
            _likeliest_lines("What this answer rests on", passages_of(outcome.answer), as_answered),
            f"Answer: {outcome.answer.answer}",
        ]
        known = [scorer for scorer, score in outcome.scores.items() if score.value is not None]
        asked = {scorer: question_for_reviewer(entries[scorer]) for scorer in known}
        subject = subject_of_scores(question, outcome.answer)
        yield _ReviewCase(Doubt(0, "drawn at random"), files, question, subject, lines, asked)


def _subject(outcome: Outcome) -> Subject:
    return subject_of(outcome.question, outcome.answer)


def _describe(case: _ReviewCase) -> str:
    """Return all that the reviewer is shown of a case."""
    question = case.question
    library = Library(case.files)
    lines = [f"{case.files.corpus}, {question.id}: {case.doubt.why}", *recent_turns(question.history)]
    lines.append(f"Question: {question.question}")
    lines += [_excerpt(library, page, question) for page in every_gold_page(question, library)]
    if question.answer is not None:
        lines.append(f"Gold answer: {question.answer}")
    return "\n".join([*lines, *case.lines])


def _excerpt(library: Library, page: Page, question: Question) -> str:
    """Return the part of a gold page that bears on the question."""
    text = library.passage(page).text if library.in_scope(page.document) else "It could not be read."
    return _likeliest_lines(f"Evidence: {page.document}, page {page.page}", [text], question)


def _likeliest_lines(title: str, texts: Iterable[str], question: Question) -> str:
    """Return a title, and the lines of these texts that are most like a question and its answer, in their order."""
    lines = [part for line in "\n".join(texts).splitlines() for part in textwrap.wrap(line, LINE_CHARACTERS)]
    best_first = sorted(range(len(lines)), key=lambda number: -likeness(lines[number], question))
    shown = sorted(best_first[:EVIDENCE_LINES])
    heading = f"{title} ({len(shown)} of {len(lines)} lines)"
    return "\n".join([heading, *(f"  | {lines[number]}" for number in shown)])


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
