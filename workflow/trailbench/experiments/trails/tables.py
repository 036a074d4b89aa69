"""What the trail experiment found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import get_args

from msgspec import Struct, field

from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import (
    FailureRow,
    Id,
    Name,
    SystemRow,
    table,
)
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
Passes = dict[tuple[Split, Arm, int], list[HuntRecord]]


@table("convergence")
class ConvergenceRow(Struct):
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
    arm: Name
    split: Name
    cold_hops: float
    last_hops: float
    cold_searches: float
    last_searches: float
    fall: float
    fall_low: float | None
    fall_high: float | None
    control_fall: float
    control_low: float | None
    control_high: float | None
    cold_accuracy: float
    last_accuracy: float
    cold_tokens: float
    last_tokens: float
    floor: float
    headroom: float
    right_to_wrong: int
    right_at_first: int
    """Of all splits: the questions that could have gone from right to wrong."""


@table("regressions")
class RegressionRow(Struct):
    corpus: Name
    system: Name
    arm: Name
    split: Name
    seed: int
    id: Id
    control_too: bool
    trails: str


def trail_tables(settings: Settings) -> Iterator[Struct]:
    for corpus in settings.evaluate:
        files = CorpusFiles(corpus)
        _, clusters = cluster_questions(questions := read_lines(files.questions, Question), settings.claim)
        for question in (each.id for each in questions if not each.evidence):
            detail = "It has no gold pages, so its hops to evidence cannot be counted."
            yield (FailureRow(corpus, "left out of the trail experiment", "", question, detail))
        for system in (name for name in settings.systems if name in SYSTEMS):
            hunts = read_lines(files.trails(system), HuntRecord)
            yield from hunt_rows(corpus, system, hunts, settings.trails.signal, clusters)


def hunt_rows(corpus: str, system: str, hunts: list[HuntRecord], signal: str, clusters: Clusters) -> Iterator[Struct]:
    yield from (_errors(corpus, system, hunts))
    yield from (count_outages(corpus, "trails", system, (hunt.status for hunt in hunts)))
    # What is left of a pass in which the money ran out, or the endpoint failed, would favour the arms that went first.
    broken = min((hunt.number for hunt in hunts if _breaks_the_pass(hunt.status)), default=None)
    hunts = [hunt for hunt in hunts if broken is None or hunt.number < broken]
    passes: Passes = defaultdict(list)
    for hunt in sorted(hunts, key=lambda hunt: (hunt.seed, hunt.id)):
        passes[hunt.split, hunt.arm, hunt.number].append(hunt)
    last = max((hunt.number for hunt in hunts), default=0)
    right = len({hunt.id for hunt in hunts if hunt.correct and not hunt.number})
    for split in get_args(Split) if hunts else ():
        if (split, "control", 0) not in passes:
            detail = "No question falls in this split."
            yield (FailureRow(corpus, "empty split in the trail experiment", system, split, detail))
            continue
        for arm in get_args(Arm):
            yield from ([_point(corpus, system, passes[split, arm, n], signal, clusters) for n in range(last + 1)])
            cold, final, control = passes[split, arm, 0], passes[split, arm, last], passes[split, "control", last]
            if last:
                turned = list(_regressions(corpus, system, cold, final, control))
                yield (_effect(corpus, system, cold, final, control, turned, right, clusters))
                yield from (turned)
                yield from (dict.fromkeys(map(_cross_talk, turned)))


def _point(corpus: str, system: str, hunts: list[HuntRecord], signal: str, clusters: Clusters) -> ConvergenceRow:
    hops, names = [hunt.hops for hunt in hunts], [hunt.id for hunt in hunts]
    low, high = mean_interval(Sample(hops, [clusters[name] for name in names])) or (None, None)
    return ConvergenceRow(
        corpus,
        system,
        hunts[0].arm,
        hunts[0].split,
        hunts[0].number,
        fmean(hops),
        low,
        high,
        searches=fmean(hunt.searches for hunt in hunts),
        floor=fmean(hunt.floor for hunt in hunts),
        tokens=fmean(hunt.tokens for hunt in hunts),
        accuracy=fmean(hunt.correct for hunt in hunts),
        questions=len(set(names)),
        signal=signal,
    )


def _fall(
    before: Sequence[HuntRecord], after: Sequence[HuntRecord], clusters: Clusters
) -> tuple[float, float | None, float | None]:
    """A question's hunts under all seeds are in one cluster, since they are no independent trials."""
    saved, hops = [a.hops - b.hops for a, b in zip(before, after, strict=True)], [hunt.hops for hunt in before]
    of = [clusters[hunt.id] for hunt in before]
    low, high = typical_values(Sample(saved, of).totals, Sample(hops, of).totals, ALPHA / 2) or (None, None)
    return sum(saved) / sum(hops), low, high


def _effect(
    corpus: str,
    system: str,
    cold: list[HuntRecord],
    last: list[HuntRecord],
    control: list[HuntRecord],
    turned: list[RegressionRow],
    right: int,
    clusters: Clusters,
) -> TrailEffectRow:
    before, after = _point(corpus, system, cold, "", clusters), _point(corpus, system, last, "", clusters)
    (fall, fall_low, fall_high), against_control = _fall(cold, last, clusters), _fall(control, last, clusters)
    return TrailEffectRow(
        corpus,
        system,
        before.questions,
        before.arm,
        before.split,
        before.hops,
        after.hops,
        before.searches,
        after.searches,
        fall,
        fall_low,
        fall_high,
        *against_control,
        cold_accuracy=before.accuracy,
        last_accuracy=after.accuracy,
        cold_tokens=before.tokens,
        last_tokens=after.tokens,
        floor=before.floor,
        headroom=1 - before.floor / before.hops,
        right_to_wrong=len({row.id for row in turned}),
        right_at_first=right,
    )


def _regressions(
    corpus: str, system: str, cold: list[HuntRecord], last: list[HuntRecord], control: list[HuntRecord]
) -> Iterator[RegressionRow]:
    for before, now, untaught in zip(cold, last, control, strict=True):
        if before.correct and not now.correct:
            trails = "; ".join(now.misled_by)
            yield RegressionRow(corpus, system, now.arm, now.split, now.seed, now.id, not untaught.correct, trails)


def _cross_talk(row: RegressionRow) -> FailureRow:
    detail = "It went wrong in the control too." if row.control_too else f"By the trail of {row.trails}"
    return FailureRow(row.corpus, "right to wrong", f"{row.system}, {row.arm}", row.id, detail)


def _breaks_the_pass(status: str) -> bool:
    return status == "budget_exhausted" or is_outage(status)


def _errors(corpus: str, system: str, hunts: list[HuntRecord]) -> Iterator[FailureRow]:
    for status, name in sorted({(hunt.status, hunt.id) for hunt in hunts if hunt.status != "ok"}):
        detail = (
            "Only the passes that were finished are counted."
            if _breaks_the_pass(status)
            else "Those hunts count as wrong."
        )
        yield FailureRow(corpus, f"error in the trail experiment: {status}", system, name, detail)
