"""What a reviewer is shown, in the terminal or the report. Neither it nor its order says whose answer it is."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import replace

from trailbench.analysis.correction import review_order
from trailbench.analysis.doubts import Doubt, doubt_of
from trailbench.analysis.likeness import likeness
from trailbench.analysis.outcome import Outcome, compared
from trailbench.config.scorers import ScorerEntry
from trailbench.datasets.questions.evidence import every_gold_page
from trailbench.documents.library import Library
from trailbench.judging.passages import passages_of
from trailbench.judging.reviews import subject_of, subject_of_scores
from trailbench.judging.scorer_registry import question_for_reviewer
from trailbench.records.gold import Question
from trailbench.records.reviews import Subject
from trailbench.storage import digest
from trailbench.systems.base.history import recent_turns

EVIDENCE_LINES = 12
LINE_CHARACTERS = 300
DRAWN = Doubt(0, "drawn at random")


@dataclass(frozen=True)
class ReviewCase:
    """One thing to review: a synthetic question, an answer's verdict, or an answer's scores."""

    doubt: Doubt
    library: Library
    question: Question
    subject: Subject
    lines: list[str]
    """What is shown after the gold answer."""
    scores: Mapping[str, str] = field(default_factory=dict)
    """Where the case is an answer's scores, what the reviewer is asked in the place of each scorer."""
    draw: int = 0
    """In a random sample, the number of its question, from 1."""

    def introduction(self) -> str:
        """Return what is shown before `lines`: the question, its evidence and its gold answer."""
        question = self.question
        lines = [f"{self.library.files.corpus}, {question.id}: {self.doubt.why}", *recent_turns(question.history)]
        lines.append(f"Question: {question.question}")
        for page in every_gold_page(question, self.library):
            text = self.library.known_text(page) or "It could not be read."
            lines.append(_likeliest_lines(f"Evidence: {page.document}, page {page.page}", [text], question))
        if question.answer is not None:
            lines.append(f"Gold answer: {question.answer}")
        return "\n".join(lines)


@dataclass(frozen=True)
class AnswersToReview:
    """Every system's answers on one corpus."""

    library: Library
    outcomes: Mapping[str, list[Outcome]]
    scorers: Mapping[str, ScorerEntry]

    def verdicts(self) -> Iterator[ReviewCase]:
        """Yield every answer that has a gold answer, with its verdict."""
        for outcome in chain(*self.outcomes.values()):
            question = outcome.question
            if outcome.answer.status == "ok" and question.answer is not None:
                judgment = outcome.judgment
                lines = [f"Answer: {outcome.answer.answer}", f"Verdict: {judgment.verdict}. {judgment.reason}"]
                yield ReviewCase(doubt_of(outcome), self.library, question, subject_of(question, outcome.answer), lines)

    def scores_of(self, question_id: str) -> list[ReviewCase]:
        """Return the case of each answer to one question that has scores."""
        answers = review_order(self.outcomes, seed=0, of_scores=True).get(question_id, [])
        return self._score_cases(answers, Doubt(5, "you asked for it"), draw=0)

    def drawn(self, questions: int, seed: int) -> Iterator[ReviewCase]:
        """Yield every answer to the first questions of a random order, with no verdict or score shown."""
        outcomes = compared(self.outcomes)
        for draw, answers in enumerate(list(review_order(outcomes, seed).values())[:questions], 1):
            cases = []
            for outcome in answers:
                subject = subject_of(outcome.question, outcome.answer)
                lines = [f"Answer: {outcome.answer.answer}"]
                cases.append(ReviewCase(DRAWN, self.library, outcome.question, subject, lines, draw=draw))
            yield from _shuffled(cases)
        for draw, answers in enumerate(list(review_order(outcomes, seed, of_scores=True).values())[:questions], 1):
            yield from self._score_cases(answers, DRAWN, draw)

    def _score_cases(self, answers: Sequence[Outcome], doubt: Doubt, draw: int) -> list[ReviewCase]:
        """Return a case for each answer to one question, with what all systems read and what its own did."""
        if not answers:
            return []
        question = answers[0].question
        pooled = sorted({passage for outcome in answers for passage in passages_of(outcome.answer)})
        read_by_any = _likeliest_lines("What any system read", pooled, replace(question, question=question.asked))
        cases = []
        for outcome in answers:
            as_answered = replace(question, answer=outcome.answer.answer)
            own = _likeliest_lines("What this answer rests on", passages_of(outcome.answer), as_answered)
            lines = [read_by_any, own, f"Answer: {outcome.answer.answer}"]
            subject = subject_of_scores(question, outcome.answer)
            asked = questions_on_scores(outcome, self.scorers)
            cases.append(ReviewCase(doubt, self.library, question, subject, lines, asked, draw))
        return _shuffled(cases)


def questions_on_scores(outcome: Outcome, scorers: Mapping[str, ScorerEntry]) -> dict[str, str]:
    """Return what a reviewer is asked in the place of each scorer that gave this answer a score."""
    known = [scorer for scorer, score in outcome.scores.items() if score.value is not None]
    return {scorer: question_for_reviewer(scorers[scorer]) for scorer in known}


def _shuffled(cases: list[ReviewCase]) -> list[ReviewCase]:
    """Return cases in an order that is always the same, and has nothing to do with their systems."""
    return sorted(cases, key=lambda case: digest(case.subject))


def _likeliest_lines(title: str, texts: Iterable[str], question: Question) -> str:
    """Return a title, and the lines of these texts that are most like a question and its answer, in their order."""
    lines = [part for line in "\n".join(texts).splitlines() for part in textwrap.wrap(line, LINE_CHARACTERS)]
    best_first = sorted(range(len(lines)), key=lambda number: -likeness(lines[number], question))
    shown = sorted(best_first[:EVIDENCE_LINES])
    heading = f"{title} ({len(shown)} of {len(lines)} lines)"
    return "\n".join([heading, *(f"  | {lines[number]}" for number in shown)])
