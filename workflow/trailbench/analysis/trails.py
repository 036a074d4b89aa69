"""What the trail experiment found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import get_args

from trailbench.analysis.outages import count_outages
from trailbench.config.settings import Settings
from trailbench.errors import is_outage
from trailbench.layout import CorpusFiles
from trailbench.records.gold import Question
from trailbench.records.tables import ConvergenceRow, FailureRow, RegressionRow, Tables, TrailEffectRow
from trailbench.records.trails import SYSTEMS, Arm, Hunted, Split
from trailbench.stats import bootstrap
from trailbench.storage import read_lines

Passes = dict[tuple[Split, Arm, int], list[Hunted]]


def trail_tables(settings: Settings) -> Tables:
    tables = Tables()
    for corpus in settings.evaluate:
        files = CorpusFiles(corpus)
        for question in (each.id for each in read_lines(files.questions, Question) if not each.evidence):
            detail = "It has no gold pages, so its hops to evidence cannot be counted."
            tables.failures.append(FailureRow(corpus, "left out of the trail experiment", "", question, detail))
        for system in (name for name in settings.systems if name in SYSTEMS):
            add_hunts(tables, corpus, system, read_lines(files.trails(system), Hunted), settings.trails.signal)
    return tables


def add_hunts(tables: Tables, corpus: str, system: str, hunts: list[Hunted], signal: str) -> None:
    tables.failures += _errors(corpus, system, hunts)
    tables.outages += count_outages(corpus, "trails", system, (hunt.status for hunt in hunts))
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
            tables.failures.append(FailureRow(corpus, "empty split in the trail experiment", system, split, detail))
            continue
        for arm in get_args(Arm):
            tables.convergence += [_point(corpus, system, passes[split, arm, n], signal) for n in range(last + 1)]
            cold, final, control = passes[split, arm, 0], passes[split, arm, last], passes[split, "control", last]
            if last:
                turned = list(_regressions(corpus, system, cold, final, control))
                tables.trail_effects.append(_effect(corpus, system, cold, final, control, turned, right))
                tables.regressions += turned
                tables.failures += dict.fromkeys(map(_cross_talk, turned))


def _point(corpus: str, system: str, hunts: list[Hunted], signal: str) -> ConvergenceRow:
    hops, names = [hunt.hops for hunt in hunts], [hunt.id for hunt in hunts]
    low, high = bootstrap(hops, [1] * len(hops), names) or (None, None)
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


def _fall(before: Sequence[Hunted], after: Sequence[Hunted]) -> tuple[float, float | None, float | None]:
    """A question's hunts under all seeds are resampled together, since they are no independent trials."""
    saved, hops = [a.hops - b.hops for a, b in zip(before, after, strict=True)], [hunt.hops for hunt in before]
    low, high = bootstrap(saved, hops, [hunt.id for hunt in before]) or (None, None)
    return sum(saved) / sum(hops), low, high


def _effect(
    corpus: str,
    system: str,
    cold: list[Hunted],
    last: list[Hunted],
    control: list[Hunted],
    turned: list[RegressionRow],
    right: int,
) -> TrailEffectRow:
    before, after = _point(corpus, system, cold, ""), _point(corpus, system, last, "")
    (fall, fall_low, fall_high), against_control = _fall(cold, last), _fall(control, last)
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
    corpus: str, system: str, cold: list[Hunted], last: list[Hunted], control: list[Hunted]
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


def _errors(corpus: str, system: str, hunts: list[Hunted]) -> Iterator[FailureRow]:
    for status, name in sorted({(hunt.status, hunt.id) for hunt in hunts if hunt.status != "ok"}):
        detail = (
            "Only the passes that were finished are counted."
            if _breaks_the_pass(status)
            else "Those hunts count as wrong."
        )
        yield FailureRow(corpus, f"error in the trail experiment: {status}", system, name, detail)
