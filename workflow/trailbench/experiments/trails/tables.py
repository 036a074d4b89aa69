"""The tables of the trail experiment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import get_args

from msgspec import Struct, field

from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import FailureRow, Id, Name, SystemRow, table
from trailbench.config.settings import Settings
from trailbench.datasets.clusters import cluster_questions
from trailbench.errors import is_outage
from trailbench.experiments.trails.records import SYSTEMS, Arm, HuntRecord, Split
from trailbench.layout import CorpusFiles
from trailbench.records.gold import Question
from trailbench.stats import Sample, mean_interval
from trailbench.stats.independent import ALPHA
from trailbench.stats.sign_flips import typical_values
from trailbench.storage import read_lines

Clusters = Mapping[str, int]
"""The cluster of each question, by its id."""


@table("convergence")
class ConvergenceRow(Struct):
    """The means of one arm on one split in one pass, over all seeds. `low` and `high` bound the mean hops."""

    corpus: Name
    system: Name
    arm: Name
    split: Name
    number: int = field(name="pass")
    hops: float
    low: float | None
    high: float | None
    searches: float
    floor: float
    tokens: float
    accuracy: float
    questions: int
    signal: Name


@table("trail_effects")
class TrailEffectRow(SystemRow):
    """One arm's last pass on one split, compared with its cold pass and with the control's last pass."""

    arm: Name
    split: Name
    cold_hops: float
    last_hops: float
    cold_searches: float
    last_searches: float
    fall: float
    """The share of the cold pass's hops that the last pass saved."""
    fall_low: float | None
    fall_high: float | None
    control_fall: float
    """The share of the control's hops that the last pass saved."""
    control_low: float | None
    control_high: float | None
    cold_accuracy: float
    last_accuracy: float
    cold_tokens: float
    last_tokens: float
    floor: float
    headroom: float
    """The fall that reaching the floor would give."""
    right_to_wrong: int
    right_at_first: int
    """How many questions, in all splits, could have gone from right to wrong."""


@table("regressions")
class RegressionRow(Struct):
    """A question that was right in the cold pass and wrong in the last, under one seed."""

    corpus: Name
    system: Name
    arm: Name
    split: Name
    seed: int
    id: Id
    control_too: bool
    trails: str


def trail_tables(settings: Settings) -> Iterator[Struct]:
    """Yield the experiment's rows for every corpus and system, and list the questions that it left out."""
    systems = [name for name in settings.systems if name in SYSTEMS]
    for corpus in settings.evaluate:
        files = CorpusFiles(corpus)
        questions = read_lines(files.questions, Question)
        _, clusters = cluster_questions(questions, settings.claim)
        for question in questions:
            if not question.evidence:
                detail = "It has no gold pages, so its hops to evidence cannot be counted."
                yield FailureRow(corpus, "left out of the trail experiment", "", question.id, detail)
        for system in systems:
            hunts = read_lines(files.trails(system), HuntRecord)
            yield from hunt_rows(corpus, system, hunts, settings.trails.signal, clusters)


def hunt_rows(corpus: str, system: str, hunts: list[HuntRecord], signal: str, clusters: Clusters) -> Iterator[Struct]:
    """Yield the errors, convergence curves, effects and regressions of one system's hunts on one corpus."""
    yield from _errors(corpus, system, hunts)
    yield from count_outages(corpus, "trails", system, (hunt.status for hunt in hunts))
    hunts = _in_finished_passes(hunts)
    if not hunts:
        return
    passes = _by_split_arm_and_pass(hunts)
    last_pass = max(hunt.number for hunt in hunts)
    right_at_first = len({hunt.id for hunt in hunts if hunt.correct and hunt.number == 0})
    for split in get_args(Split):
        if (split, "control", 0) not in passes:
            detail = "No question falls in this split."
            yield FailureRow(corpus, "empty split in the trail experiment", system, split, detail)
            continue
        for arm in get_args(Arm):
            for number in range(last_pass + 1):
                yield _convergence(corpus, system, passes[split, arm, number], signal, clusters)
            if last_pass == 0:
                continue
            cold = passes[split, arm, 0]
            last = passes[split, arm, last_pass]
            control = passes[split, "control", last_pass]
            regressions = list(_regressions(corpus, system, cold, last, control))
            yield _effect(corpus, system, cold, last, control, regressions, right_at_first, clusters)
            yield from regressions
            # A question that goes wrong in the same way under several seeds is listed once.
            yield from dict.fromkeys(_as_failure(regression) for regression in regressions)


def _in_finished_passes(hunts: list[HuntRecord]) -> list[HuntRecord]:
    """Return the hunts before the first pass in which the money ran out or the endpoint failed.

    What is left of that pass would favour the arms that went first.
    """
    first_broken = min((hunt.number for hunt in hunts if _breaks_the_pass(hunt.status)), default=None)
    if first_broken is None:
        return hunts
    return [hunt for hunt in hunts if hunt.number < first_broken]


def _by_split_arm_and_pass(hunts: list[HuntRecord]) -> dict[tuple[Split, Arm, int], list[HuntRecord]]:
    """Group the hunts. Each group is sorted by seed and question, so that two groups of a split pair off."""
    groups = defaultdict(list)
    for hunt in sorted(hunts, key=lambda hunt: (hunt.seed, hunt.id)):
        groups[hunt.split, hunt.arm, hunt.number].append(hunt)
    return groups


def _convergence(corpus: str, system: str, hunts: list[HuntRecord], signal: str, clusters: Clusters) -> ConvergenceRow:
    """Average the hunts of one arm on one split in one pass."""
    hops = [hunt.hops for hunt in hunts]
    hunt_clusters = [clusters[hunt.id] for hunt in hunts]
    low, high = mean_interval(Sample(hops, hunt_clusters)) or (None, None)
    first = hunts[0]
    return ConvergenceRow(
        corpus,
        system,
        arm=first.arm,
        split=first.split,
        number=first.number,
        hops=fmean(hops),
        low=low,
        high=high,
        searches=fmean(hunt.searches for hunt in hunts),
        floor=fmean(hunt.floor for hunt in hunts),
        tokens=fmean(hunt.tokens for hunt in hunts),
        accuracy=fmean(hunt.correct for hunt in hunts),
        questions=len({hunt.id for hunt in hunts}),
        signal=signal,
    )


def _fall(
    before: Sequence[HuntRecord], after: Sequence[HuntRecord], clusters: Clusters
) -> tuple[float, float | None, float | None]:
    """Return the share of hops saved between two paired passes, and the two ends of its interval.

    A question's hunts under all seeds are in one cluster, since they are not independent trials.
    """
    saved = [earlier.hops - later.hops for earlier, later in zip(before, after, strict=True)]
    hops = [hunt.hops for hunt in before]
    hunt_clusters = [clusters[hunt.id] for hunt in before]
    saved_by_cluster = Sample(saved, hunt_clusters).totals
    hops_by_cluster = Sample(hops, hunt_clusters).totals
    low, high = typical_values(saved_by_cluster, hops_by_cluster, ALPHA / 2) or (None, None)
    return sum(saved) / sum(hops), low, high


def _effect(
    corpus: str,
    system: str,
    cold: list[HuntRecord],
    last: list[HuntRecord],
    control: list[HuntRecord],
    regressions: list[RegressionRow],
    right_at_first: int,
    clusters: Clusters,
) -> TrailEffectRow:
    """Compare an arm's last pass with its cold pass, and with the control's last pass."""
    before = _convergence(corpus, system, cold, "", clusters)
    after = _convergence(corpus, system, last, "", clusters)
    fall, fall_low, fall_high = _fall(cold, last, clusters)
    control_fall, control_low, control_high = _fall(control, last, clusters)
    return TrailEffectRow(
        corpus,
        system,
        questions=before.questions,
        arm=before.arm,
        split=before.split,
        cold_hops=before.hops,
        last_hops=after.hops,
        cold_searches=before.searches,
        last_searches=after.searches,
        fall=fall,
        fall_low=fall_low,
        fall_high=fall_high,
        control_fall=control_fall,
        control_low=control_low,
        control_high=control_high,
        cold_accuracy=before.accuracy,
        last_accuracy=after.accuracy,
        cold_tokens=before.tokens,
        last_tokens=after.tokens,
        floor=before.floor,
        headroom=1 - before.floor / before.hops,
        right_to_wrong=len({row.id for row in regressions}),
        right_at_first=right_at_first,
    )


def _regressions(
    corpus: str, system: str, cold: list[HuntRecord], last: list[HuntRecord], control: list[HuntRecord]
) -> Iterator[RegressionRow]:
    """Yield a row for each hunt that was right in the cold pass and wrong in the last."""
    for before, after, in_control in zip(cold, last, control, strict=True):
        if before.correct and not after.correct:
            yield RegressionRow(
                corpus,
                system,
                arm=after.arm,
                split=after.split,
                seed=after.seed,
                id=after.id,
                control_too=not in_control.correct,
                trails="; ".join(after.misled_by),
            )


def _as_failure(row: RegressionRow) -> FailureRow:
    detail = "It went wrong in the control too." if row.control_too else f"By the trail of {row.trails}"
    return FailureRow(row.corpus, "right to wrong", f"{row.system}, {row.arm}", row.id, detail)


def _breaks_the_pass(status: str) -> bool:
    return status == "budget_exhausted" or is_outage(status)


def _errors(corpus: str, system: str, hunts: list[HuntRecord]) -> Iterator[FailureRow]:
    """Yield a row for each kind of error that each question met."""
    errors = {(hunt.status, hunt.id) for hunt in hunts if hunt.status != "ok"}
    for status, question_id in sorted(errors):
        if _breaks_the_pass(status):
            detail = "Only the passes that were finished are counted."
        else:
            detail = "Those hunts count as wrong."
        yield FailureRow(corpus, f"error in the trail experiment: {status}", system, question_id, detail)
