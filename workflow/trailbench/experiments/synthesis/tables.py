"""The tables of synthesis: the funnel, the solvers, and people's reviews of the accepted questions."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import FailureRow, ModelName, Name, SystemRow, table
from trailbench.config.settings import Settings
from trailbench.experiments.synthesis.records import STAGES, Candidate, accepted_questions, failures_of
from trailbench.experiments.synthesis.solvers import count_agreeing
from trailbench.judging.reviews import Reviews, read_reviews, subject_of
from trailbench.layout import CorpusFiles
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_lines


@table("synthesis")
class SynthesisRow(Struct):
    """One corpus's totals. `approved` and `rejected` count people's reviews of the accepted questions."""

    corpus: Name
    wanted: int
    attempts: int
    accepted: int
    approved: int
    rejected: int
    tokens: int


@table("funnel")
class FunnelRow(Struct):
    """How many candidates entered one stage, how many it rejected, and why."""

    corpus: Name
    stage: Name
    entered: int
    rejected: int
    reasons: str


@table("solvers")
class SolverRow(SystemRow):
    """How often one solver agreed with the proposed answers."""

    model: ModelName
    seed: int | None
    agreed: int
    errors: int


def reviewed_questions(candidates: list[Candidate], reviews: Reviews) -> Iterator[Question]:
    """Yield the accepted questions, less those that a person rejected. Each says whether a person approved it."""
    for question in accepted_questions(candidates):
        review = reviews.get(subject_of(question))
        if not review:
            yield question
        elif review.decision == "approved":
            question.labelled_by = "model, approved by a person"
            yield question


def synthesis_corpora(settings: Settings) -> list[str]:
    """Return the corpora that ask for synthetic questions, or else all that are evaluated."""
    return settings.synthesized or settings.evaluate


def synthesis_tables(settings: Settings) -> Iterator[Struct]:
    """Yield each corpus's rows, and also write its questions as they stand after review."""
    reviews = read_reviews(settings.reviews)
    wanted = settings.synthesis.questions
    for corpus in synthesis_corpora(settings):
        files = CorpusFiles(corpus)
        candidates = read_lines(files.candidates, Candidate)
        write_lines(files.synthetic_questions, reviewed_questions(candidates, reviews))
        yield from count_outages(corpus, "synthesis", "", failures_of(candidates))
        yield from _funnel_rows(corpus, candidates)
        yield from _solver_rows(corpus, candidates, settings)
        totals = _totals(corpus, candidates, reviews, wanted)
        yield totals
        yield from _failure_rows(totals, candidates)


def _funnel_rows(corpus: str, candidates: list[Candidate]) -> Iterator[FunnelRow]:
    entered = len(candidates)
    for stage in STAGES:
        reasons = Counter(candidate.reason for candidate in candidates if candidate.rejected_at == stage)
        listed = "; ".join(f"{reason}: {count}" for reason, count in reasons.most_common())
        yield FunnelRow(corpus, stage, entered, reasons.total(), listed)
        entered -= reasons.total()


def _solver_rows(corpus: str, candidates: list[Candidate], settings: Settings) -> Iterator[SolverRow]:
    for index, solver in enumerate(settings.synthesis.solvers):
        trials = [candidate.solvers[index] for candidate in candidates if candidate.solvers]
        model = solver.chat_model(settings.writer)
        errors = sum(1 for trial in trials if trial.failure)
        yield SolverRow(corpus, solver.system, len(trials), model.name, model.seed, count_agreeing(trials), errors)


def _totals(corpus: str, candidates: list[Candidate], reviews: Reviews, wanted: int) -> SynthesisRow:
    """Count a corpus's attempts, accepted questions, reviews and tokens."""
    accepted = accepted_questions(candidates)
    decisions: Counter[str] = Counter()
    for question in accepted:
        review = reviews.get(subject_of(question))
        if review:
            decisions[review.decision] += 1
    tokens = 0
    for candidate in candidates:
        tokens += sum(usage.prompt_tokens + usage.completion_tokens for usage in candidate.usage.values())
    return SynthesisRow(
        corpus,
        wanted,
        attempts=len(candidates),
        accepted=len(accepted),
        approved=decisions["approved"],
        rejected=decisions["rejected"],
        tokens=tokens,
    )


def _failure_rows(totals: SynthesisRow, candidates: list[Candidate]) -> Iterator[FailureRow]:
    """Report a shortfall of questions, and each kind of error that each attempt met."""
    if totals.accepted < totals.wanted:
        kind = "too few synthetic questions" if totals.accepted else "no synthetic question survived"
        detail = f"{totals.accepted} of {totals.wanted}, from {totals.attempts} attempts."
        yield FailureRow(totals.corpus, kind, "", "", detail)
    for candidate in candidates:
        for failure in dict.fromkeys(candidate.failures):
            yield FailureRow(totals.corpus, f"error in synthesis: {failure}", "", f"attempt {candidate.attempt}", "")
