"""The ranking of a corpus's systems, with what each costs and why it missed."""

from collections.abc import Mapping

from trailbench.analysis.aggregates import mean
from trailbench.analysis.expense import cost, latency
from trailbench.analysis.quality import diagnoses
from trailbench.analysis.rows import Count, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.stats import Comparison, share_interval
from trailbench.stats.ranking import Pair, SystemScores, beaten_by, largest_loss


@table("standings")
class LeaderboardRow(SystemRow):
    """One system's place in the ranking. The most accurate comes first."""

    control: bool
    accuracy: float
    low: float
    high: float
    usd_per_1000: float | None
    tokens: float | None
    median_seconds: float | None
    against_baseline: Name
    """`baseline`, `better`, `worse` or `undecided`."""
    beaten_by: Name
    could_be_best: bool
    largest_loss: float | None
    """An upper bound on how far it is behind the best of the others."""
    missed_finding: Count
    """Not right, where the evidence was not found, or found in part."""
    missed_reasoning: Count
    """Not right, though the evidence was shown."""
    missed_otherwise: Count
    """Not right, where a gold page is unreadable or the reason is not known."""


def leaderboard(run: CorpusRun, scores: SystemScores, pairs: Mapping[Pair, Comparison]) -> list[LeaderboardRow]:
    """Return a row for each system that was scored on any question, from the best."""
    scored = [system for system, values in scores.of.items() if values]
    candidates = [system for system in run.candidates if system in scored]
    rows = [_row(run, system, scores, pairs, candidates) for system in scored]
    return sorted(rows, key=lambda row: -row.accuracy)


def _row(
    run: CorpusRun, system: str, scores: SystemScores, pairs: Mapping[Pair, Comparison], candidates: list[str]
) -> LeaderboardRow:
    competes = system in candidates
    ahead = beaten_by(system, pairs, candidates) if competes else []
    loss = None
    if competes and len(candidates) > 1:
        loss = max(0.0, largest_loss(system, scores, candidates))

    missed = diagnoses(run, system)
    return LeaderboardRow(
        run.name,
        system,
        len(scores.of[system]),
        not competes,
        *share_interval(scores.sample(system)),
        usd_per_1000=cost(run, system).usd_per_1000,
        tokens=mean(run.costed_rows(system).tokens),
        median_seconds=latency(run, system).median_seconds,
        against_baseline=_against_baseline(system, run.baseline or "", pairs),
        beaten_by=", ".join(ahead),
        could_be_best=competes and not ahead,
        largest_loss=loss,
        missed_finding=round(missed.not_found + missed.found_in_part, 2),
        missed_reasoning=missed.misread,
        missed_otherwise=round(missed.unreadable + missed.not_known, 2),
    )


def _against_baseline(system: str, baseline: str, pairs: Mapping[Pair, Comparison]) -> str:
    if system == baseline:
        return "baseline"
    if beaten_by(baseline, pairs, [system]):
        return "better"
    if beaten_by(system, pairs, [baseline]):
        return "worse"
    return "undecided"
