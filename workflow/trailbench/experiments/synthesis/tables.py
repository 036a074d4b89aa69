"""The funnel of synthetic questions, and who has vouched for those that came through."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import (
    FailureRow,
    ModelName,
    Name,
    SystemRow,
    table,
)
from trailbench.config.settings import Settings
from trailbench.experiments.synthesis.records import STAGES, Candidate, accepted_questions
from trailbench.judging.reviews import Reviews, read_reviews, subject_of
from trailbench.layout import CorpusFiles
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_lines


@table("synthesis")
class SynthesisRow(Struct):
    corpus: Name
    wanted: int
    attempts: int
    accepted: int
    approved: int
    rejected: int
    tokens: int


@table("funnel")
class FunnelRow(Struct):
    corpus: Name
    stage: Name
    entered: int
    rejected: int
    reasons: str


@table("solvers")
class SolverRow(SystemRow):
    model: ModelName
    seed: int | None
    agreed: int
    errors: int


def reviewed_questions(candidates: list[Candidate], reviews: Reviews) -> Iterator[Question]:
    """Without those that a person rejected."""
    for question in accepted_questions(candidates):
        review = reviews.get(subject_of(question))
        if not review or review.decision == "approved":
            question.labelled_by = "model, approved by a person" if review else "model"
            yield question


def synthesized(settings: Settings) -> list[str]:
    """The corpora that ask for synthetic questions, or else all."""
    return settings.synthesized or settings.evaluate


def synthesis_tables(settings: Settings) -> Iterator[Struct]:
    """It also writes the questions as they stand after review."""
    reviews = read_reviews(settings.reviews)
    for files in map(CorpusFiles, synthesized(settings)):
        candidates = read_lines(files.candidates, Candidate)
        write_lines(files.synthetic_questions, reviewed_questions(candidates, reviews))
        yield from funnel(files.corpus, candidates, reviews, settings)


def funnel(corpus: str, candidates: list[Candidate], reviews: Reviews, settings: Settings) -> Iterator[Struct]:
    left, accepted = len(candidates), accepted_questions(candidates)
    yield from (count_outages(corpus, "synthesis", "", (kind for each in candidates for kind in each.failures)))
    for stage in STAGES:
        reasons = Counter(each.reason for each in candidates if each.rejected_at == stage)
        listed = "; ".join(f"{reason}: {count}" for reason, count in reasons.most_common())
        yield (FunnelRow(corpus, stage, left, reasons.total(), listed))
        left -= reasons.total()
    for number, solver in enumerate(settings.synthesis.solvers):
        trials, model = (
            [each.solvers[number] for each in candidates if each.solvers],
            solver.chat_model(settings.writer),
        )
        agreed, errors = sum(each.agrees for each in trials), sum(bool(each.failure) for each in trials)
        yield (SolverRow(corpus, solver.system, len(trials), model.name, model.seed, agreed, errors))
    decisions = Counter(review.decision for each in accepted if (review := reviews.get(subject_of(each))))
    tokens = sum(used.prompt_tokens + used.completion_tokens for each in candidates for used in each.usage.values())
    wanted = settings.synthesis.questions
    yield (
        SynthesisRow(
            corpus, wanted, len(candidates), len(accepted), decisions["approved"], decisions["rejected"], tokens
        )
    )
    if len(accepted) < wanted:
        kind = "too few synthetic questions" if accepted else "no synthetic question survived"
        yield (FailureRow(corpus, kind, "", "", f"{len(accepted)} of {wanted}, from {len(candidates)} attempts."))
    for candidate in candidates:
        for failure in dict.fromkeys(candidate.failures):
            yield (FailureRow(corpus, f"error in synthesis: {failure}", "", f"attempt {candidate.attempt}", ""))
