"""How far the rules and the judge agree with people."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from msgspec import Struct

from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import (
    FailureRow,
    Name,
    table,
)
from trailbench.experiments.calibration.grading import Compared
from trailbench.layout import CorpusFiles
from trailbench.records.gold import Verdict
from trailbench.stats import kappa, proportion
from trailbench.storage import read_lines

LEAST_AGREEMENT = 0.85
LEAST_KAPPA = 0.7
LEAST_JUDGED = 0.9
LEAST_SAMPLE = 30


@table("calibration")
class CalibrationRow(Struct):
    grader: Name
    answers: int
    decided: int
    coverage: float | None
    agreement: float | None
    low: float | None
    high: float | None
    kappa: float | None


@table("confusion")
class ConfusionRow(Struct):
    grader: Name
    label: Name
    correct: int
    incorrect: int
    refused: int
    unjudged: int


def calibration_tables(corpus: str, judge: str) -> Iterator[Struct]:
    rules, model = (read_lines(CorpusFiles(corpus).calibration(name), Compared) for name in ("rules", "judge"))
    ruled = {line.id: line for line in rules if line.verdict != "unjudged"}
    yield from (outages := count_outages(corpus, "calibration", "", (line.status for line in model)))
    for grader, lines in {
        "rules": rules,
        "model": model,
        "model, where the rules abstain": [line for line in model if line.id not in ruled],
        "rules, then model": [ruled.get(line.id, line) for line in model],
    }.items():
        yield (row := _agreement(grader, lines))
        counts = Counter((line.label, line.verdict) for line in lines)
        yield from (
            [
                ConfusionRow(grader, label, *(counts[label, verdict] for verdict in get_args(Verdict)))
                for label in ("correct", "incorrect", "refused")
            ]
        )
        if grader != "rules, then model" and not outages and (weakness := _weakness(row)):
            yield (FailureRow("", "weak judge", grader, "" if grader == "rules" else judge, weakness))
    if len(model) < LEAST_SAMPLE:
        detail = f"{len(model)} answers are too few to trust its figures. Raise calibration.sample."
        yield (FailureRow("", "small calibration sample", "model", judge, detail))


def _agreement(grader: str, lines: list[Compared]) -> CalibrationRow:
    decided = [(line.label, line.verdict) for line in lines if line.verdict != "unjudged"]
    agreed = sum(label == verdict for label, verdict in decided)
    coverage = len(decided) / len(lines) if lines else None
    share, low, high = proportion(agreed, len(decided)) if decided else (None, None, None)
    return CalibrationRow(grader, len(lines), len(decided), coverage, share, low, high, kappa(decided))


def _weakness(row: CalibrationRow) -> str | None:
    if row.grader != "rules" and row.decided < LEAST_JUDGED * row.answers:
        return f"It gave a verdict on only {row.decided} of {row.answers} answers."
    if row.agreement is not None and (
        row.agreement < LEAST_AGREEMENT or (row.kappa is not None and row.kappa < LEAST_KAPPA)
    ):
        figures = f"{row.agreement:.0%} of {row.decided} answers, with a kappa of {row.kappa or 0:.2f}"
        return f"It agrees with people on {figures}; {LEAST_AGREEMENT:.0%} and {LEAST_KAPPA} are wanted."
    return None
