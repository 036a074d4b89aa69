"""Stepping through synthetic questions and verdicts. Nothing that is shown, nor its order, says whose answer it is."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import typer

from trailbench.analysis.correction import LEAST_REVIEWED, review_order
from trailbench.analysis.doubts import Doubt, doubt_of
from trailbench.analysis.study import Outcome, compared, read_outcomes
from trailbench.config.settings import Settings
from trailbench.datasets.questions.evidence import every_gold_page
from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.records import Candidate, surviving
from trailbench.judging.reviews import add_review, read_reviews, subject_of
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.records.reviews import Decision, Review, Subject
from trailbench.report.excerpts import likeness
from trailbench.storage import digest, read_lines

EVIDENCE_LINES = 12
LINE_CHARACTERS = 300
_OF_ANSWER: dict[str, Decision] = {"c": "correct", "i": "incorrect", "r": "refused"}
_OF_QUESTION: dict[str, Decision] = {"a": "approved", "r": "rejected"}
# In a terminal, these could rewrite what the reviewer sees.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class _Case:
    doubt: Doubt
    files: CorpusFiles
    question: Question
    subject: Subject
    lines: list[str]


def review(settings: Settings, again: bool, random: int | None = None) -> None:
    cases: dict[Subject, _Case] = {}
    found = _drawn(settings, random) if random else sorted(_cases(settings), key=lambda c: (c.doubt, digest(c.subject)))
    for case in found:
        cases.setdefault(case.subject, case)
    if not cases:
        raise TrailbenchError("There are no verdicts or synthetic questions in this folder. Run the workflow first.")
    done = {subject for subject, each in read_reviews(settings.reviews).items() if each.drawn or not random}
    waiting, saved = [case for subject, case in cases.items() if again or subject not in done], 0
    try:
        for number, case in enumerate(waiting, 1):
            print(_CONTROLS.sub("\ufffd", f"\n[{number}/{len(waiting)}] {_describe(case)}"))
            # To skip the hard ones would make the sample no random one.
            if decision := _ask(_OF_QUESTION if case.subject[2] is None else _OF_ANSWER, may_skip=not random):
                note = ""
                try:
                    note = typer.prompt("Note", default="", show_default=False)
                finally:
                    add_review(settings.reviews, Review(*case.subject, decision, note, case.question.id, bool(random)))
                    saved += 1
    except typer.Abort:
        pass
    print(f"\nSaved {saved} of {len(waiting)} in {settings.reviews}. Run the workflow to update the report.")
    if random and random < LEAST_REVIEWED:
        print(f"A correction needs {LEAST_REVIEWED} questions of a corpus, or all that it has.")


def _outcomes(files: CorpusFiles, settings: Settings) -> dict[str, list[Outcome]]:
    return {system: read_outcomes(files, system) for system in settings.systems if files.judgments(system).exists()}


def _cases(settings: Settings) -> Iterator[_Case]:
    for files in map(CorpusFiles, settings.evaluate):
        for candidate in surviving(read_lines(files.candidates, Candidate)) if files.candidates.exists() else ():
            question, lines = candidate.as_question(), [f"Reasoning: {candidate.proposed.reasoning}"]
            yield _Case(Doubt(-1, "a model wrote it"), files, question, subject_of(question), lines)
        for each in (each for every in _outcomes(files, settings).values() for each in every):
            if each.answer.status == "ok" and each.question.answer is not None:
                lines = [f"Answer: {each.answer.answer}", f"Verdict: {each.judgment.verdict}. {each.judgment.reason}"]
                yield _Case(doubt_of(each), files, each.question, subject_of(each.question, each.answer), lines)


def _drawn(settings: Settings, questions: int) -> Iterator[_Case]:
    """Every answer to the first questions of a random order, with no verdict shown."""
    for files in map(CorpusFiles, settings.evaluate):
        order = review_order(compared(_outcomes(files, settings)), settings.seed)
        for answers in list(order.values())[:questions]:
            for each in sorted(answers, key=lambda each: digest(subject_of(each.question, each.answer))):
                subject, lines = subject_of(each.question, each.answer), [f"Answer: {each.answer.answer}"]
                yield _Case(Doubt(0, "drawn at random"), files, each.question, subject, lines)


def _describe(case: _Case) -> str:
    question, library = case.question, Library(case.files)
    evidence = [_excerpt(library, page, question) for page in every_gold_page(question, library)]
    heading = f"{case.files.corpus}, {question.id}: {case.doubt.why}"
    return "\n".join(
        [heading, f"Question: {question.question}", *evidence, f"Gold answer: {question.answer}", *case.lines]
    )


def _excerpt(library: Library, page: Page, question: Question) -> str:
    """The lines of a gold page that have most of the question's and the gold answer's words, in their order."""
    text = library.passage(page).text if library.in_scope(page.document) else "It could not be read."
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, LINE_CHARACTERS)]
    worth = [likeness(line, question) for line in lines]
    best = sorted(sorted(range(len(lines)), key=lambda row: -worth[row])[:EVIDENCE_LINES])
    heading = f"Evidence: {page.document}, page {page.page} ({len(best)} of {len(lines)} lines)"
    return "\n".join([heading, *(f"  | {lines[row]}" for row in best)])


def _ask(choices: dict[str, Decision], may_skip: bool) -> Decision | None:
    offered = ", ".join(f"[{key}]{word[1:]}" for key, word in choices.items())
    while True:
        key = typer.prompt(f"{offered}, {'[s]kip, ' * may_skip}[q]uit").strip().lower()[:1]
        if key == "q":
            raise typer.Abort
        if (key == "s" and may_skip) or key in choices:
            return choices.get(key)
