"""The funnel of synthetic questions, and who has vouched for those that came through."""

from collections import Counter
from collections.abc import Iterator

from trailbench.analysis.outages import count_outages
from trailbench.config.settings import Settings
from trailbench.judging.reviews import Reviews, subject_of
from trailbench.records.gold import Question
from trailbench.records.synthesis import STAGES, Candidate, accepted_questions
from trailbench.records.tables import FailureRow, FunnelRow, SolverRow, SynthesisRow, Tables


def reviewed_questions(candidates: list[Candidate], reviews: Reviews) -> Iterator[Question]:
    """Without those that a person rejected."""
    for question in accepted_questions(candidates):
        review = reviews.get(subject_of(question))
        if not review or review.decision == "approved":
            question.labelled_by = "model, approved by a person" if review else "model"
            yield question


def add_synthesis(
    tables: Tables, corpus: str, candidates: list[Candidate], reviews: Reviews, settings: Settings
) -> None:
    left, accepted = len(candidates), accepted_questions(candidates)
    tables.outages += count_outages(corpus, "synthesis", "", (kind for each in candidates for kind in each.failures))
    for stage in STAGES:
        reasons = Counter(each.reason for each in candidates if each.rejected_at == stage)
        listed = "; ".join(f"{reason}: {count}" for reason, count in reasons.most_common())
        tables.funnel.append(FunnelRow(corpus, stage, left, reasons.total(), listed))
        left -= reasons.total()
    for number, solver in enumerate(settings.synthesis.solvers):
        trials, model = (
            [each.solvers[number] for each in candidates if each.solvers],
            solver.chat_model(settings.models.answer),
        )
        agreed, errors = sum(each.agrees for each in trials), sum(bool(each.failure) for each in trials)
        tables.solvers.append(SolverRow(corpus, solver.system, len(trials), model.name, model.seed, agreed, errors))
    decisions = Counter(review.decision for each in accepted if (review := reviews.get(subject_of(each))))
    tokens = sum(used.prompt_tokens + used.completion_tokens for each in candidates for used in each.usage.values())
    wanted = settings.synthesis.questions
    tables.synthesis.append(
        SynthesisRow(
            corpus, wanted, len(candidates), len(accepted), decisions["approved"], decisions["rejected"], tokens
        )
    )
    if len(accepted) < wanted:
        kind = "too few synthetic questions" if accepted else "no synthetic question survived"
        tables.failures.append(
            FailureRow(corpus, kind, "", "", f"{len(accepted)} of {wanted}, from {len(candidates)} attempts.")
        )
    for candidate in candidates:
        for failure in dict.fromkeys(candidate.failures):
            tables.failures.append(
                FailureRow(corpus, f"error in synthesis: {failure}", "", f"attempt {candidate.attempt}", "")
            )
