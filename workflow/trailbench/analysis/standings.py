"""The ranking of a corpus's systems, and the decision that it allows."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from trailbench.analysis.expense import cost, latency
from trailbench.analysis.quality import mean
from trailbench.analysis.rows import Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome, total
from trailbench.stats import Comparison, share_interval
from trailbench.stats.power import questions_needed
from trailbench.stats.ranking import Marks, Pair, beaten_by, largest_loss, margin_tail

# A run that all but settles it is still not settled by one more question.
LEAST_GROWTH = 1.25


@table("standings")
class StandingRow(SystemRow):
    """From the most accurate."""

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
    missed_finding: int
    """Not right, with a gold page unread."""
    missed_reasoning: int
    """Not right, with every gold page read."""
    missed_otherwise: int
    """No answer, no verdict, or no gold pages to tell by."""


@table("decisions")
class DecisionRow(Struct):
    corpus: Name
    corrected: bool
    margin: float
    cheapest_by: Name
    """`usd`, or `tokens` where a model has no price, or is free."""
    choice: Name
    """Empty where no system is shown to be within the margin of the best."""
    cheaper: Name
    """Those that cost less than the choice."""
    more_questions: int | None = None
    more_clusters: int | None = None
    more_usd: float | None = None
    """Of asking and judging them, for the systems that could be the best."""


def standings(
    run: CorpusRun, marks: Marks, pairs: Mapping[Pair, Comparison], corrected: bool
) -> Iterator[StandingRow | DecisionRow]:
    rivals = [system for system in run.rivals if marks.of.get(system)]
    rows = [_standing(run, system, marks, pairs, rivals) for system, scored in marks.of.items() if scored]
    yield from sorted(rows, key=lambda row: -row.accuracy)
    if len(rivals) > 1:
        yield _decision(run, marks, [row for row in rows if not row.control], corrected)


def _standing(
    run: CorpusRun, system: str, marks: Marks, pairs: Mapping[Pair, Comparison], rivals: list[str]
) -> StandingRow:
    competes, baseline = system in rivals, run.baseline or ""
    ahead = beaten_by(system, pairs, rivals) if competes else []
    missed = Counter(_cause(each) for each in run.graded(system) if not each.correct)
    against = {
        "baseline": system == baseline,
        "better": beaten_by(baseline, pairs, [system]),
        "worse": beaten_by(system, pairs, [baseline]),
        "undecided": True,
    }
    return StandingRow(
        run.name,
        system,
        len(marks.of[system]),
        not competes,
        *share_interval(marks.sample(system)),
        usd_per_1000=cost(run, system).usd_per_1000,
        tokens=mean(each.tokens for each in run.costed(system)),
        median_seconds=latency(run, system).median_seconds,
        against_baseline=next(word for word, holds in against.items() if holds),
        beaten_by=", ".join(ahead),
        could_be_best=competes and not ahead,
        largest_loss=max(0.0, largest_loss(system, marks, rivals)) if competes and len(rivals) > 1 else None,
        missed_finding=missed[False],
        missed_reasoning=missed[True],
        missed_otherwise=missed[None],
    )


def _cause(outcome: Outcome) -> bool | None:
    """Whether it had all the evidence. None where that is not why it failed, or is not known."""
    ended = outcome.answer.status == "ok" and outcome.judgment.verdict != "unjudged"
    return outcome.gold_read[1] if ended else None


def _decision(run: CorpusRun, marks: Marks, rows: list[StandingRow], corrected: bool) -> DecisionRow:
    margin, ran = run.settings.margin, [row for row in rows if run.costed(row.system)]
    priced = all(row.usd_per_1000 for row in ran if row.tokens is not None)

    def expense(row: StandingRow) -> list[float]:
        """A team's own system, if its cost is not known, is taken to be the dearest."""
        amounts = [row.usd_per_1000 if priced else row.tokens, row.tokens]
        return [*(math.inf if amount is None else amount for amount in amounts), -row.accuracy]

    ran.sort(key=expense)
    decision = DecisionRow(run.name, corrected, margin, "usd" if priced else "tokens", "", "")
    for place, row in enumerate(ran):
        if row.largest_loss is not None and row.largest_loss <= margin:
            decision.choice, decision.cheaper = row.system, ", ".join(each.system for each in ran[:place])
            return decision
    names = [row.system for row in rows]
    needed = min(
        max(
            questions_needed(marks.gaps(other, name), margin, margin_tail(len(names)))
            for other in names
            if other != name
        )
        for name in names
    )
    if math.isfinite(needed):
        asked, clusters = rows[0].questions, len(set(marks.sample(names[0]).clusters))
        decision.more_questions = more = math.ceil(max(needed, LEAST_GROWTH * asked) - asked)
        decision.more_clusters = math.ceil(more * clusters / asked)
        spent = total(
            total(
                [0.0 if each.answer.reported else run.spent(each), run.usd({"judge": each.judgment.usage}, row.system)]
            )
            for row in rows
            if row.could_be_best
            for each in run.graded(row.system)
        )
        decision.more_usd = None if spent is None else spent / asked * more
    return decision
