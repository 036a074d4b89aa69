"""How far the rules and the judge agree with people."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.outages import count_outages
from trailbench.analysis.rows import FailureRow, Name, table
from trailbench.experiments.calibration.grading import Compared
from trailbench.layout import CorpusFiles
from trailbench.stats import kappa, proportion
from trailbench.storage import read_lines

# A grader below any of these is reported as weak.
LEAST_AGREEMENT = 0.85
LEAST_KAPPA = 0.7
LEAST_JUDGED = 0.9
# With fewer answers than this, the model judge's figures are not to be trusted.
LEAST_SAMPLE = 30


@table("calibration")
class CalibrationRow(Struct):
    """How many answers a grader decided, and how far it agreed with people on those."""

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
    """How a grader's verdicts fall among the answers that people gave one label."""

    grader: Name
    label: Name
    correct: int
    incorrect: int
    refused: int
    unjudged: int


def calibration_tables(corpus: str, judge: str) -> Iterator[Struct]:
    """Yield each grader's agreement and confusion matrix, and warn of a weak grader or a small sample."""
    files = CorpusFiles(corpus)
    by_rules = read_lines(files.calibration("rules"), Compared)
    by_model = read_lines(files.calibration("judge"), Compared)
    decided_by_rules = {line.id: line for line in by_rules if line.verdict != "unjudged"}
    lines_by_grader = {
        "rules": by_rules,
        "model": by_model,
        "model, where the rules abstain": [line for line in by_model if line.id not in decided_by_rules],
        "rules, then model": [decided_by_rules.get(line.id, line) for line in by_model],
    }
    outages = count_outages(corpus, "calibration", "", (line.status for line in by_model))
    yield from outages
    for grader, lines in lines_by_grader.items():
        agreement = _agreement(grader, lines)
        yield agreement
        yield from _confusion_matrix(grader, lines)
        if grader == "rules, then model" or outages:
            continue
        weakness = _weakness(agreement)
        if weakness:
            model_name = "" if grader == "rules" else judge
            yield FailureRow("", "weak judge", grader, model_name, weakness)
    if len(by_model) < LEAST_SAMPLE:
        detail = f"{len(by_model)} answers are too few to trust its figures. Raise calibration.sample."
        yield FailureRow("", "small calibration sample", "model", judge, detail)


def _agreement(grader: str, lines: list[Compared]) -> CalibrationRow:
    """Measure a grader's agreement with people, over the answers that it decided."""
    decided = [(line.label, line.verdict) for line in lines if line.verdict != "unjudged"]
    agreed = sum(1 for label, verdict in decided if label == verdict)
    coverage = len(decided) / len(lines) if lines else None
    share, low, high = proportion(agreed, len(decided)) if decided else (None, None, None)
    return CalibrationRow(grader, len(lines), len(decided), coverage, share, low, high, kappa(decided))


def _confusion_matrix(grader: str, lines: list[Compared]) -> Iterator[ConfusionRow]:
    for label in ("correct", "incorrect", "refused"):
        verdicts = Counter(line.verdict for line in lines if line.label == label)
        yield ConfusionRow(
            grader,
            label,
            correct=verdicts["correct"],
            incorrect=verdicts["incorrect"],
            refused=verdicts["refused"],
            unjudged=verdicts["unjudged"],
        )


def _weakness(row: CalibrationRow) -> str | None:
    """Return a sentence on why a grader is weak, or None if it is not. The rules may abstain as often as they like."""
    if row.grader != "rules" and row.decided < LEAST_JUDGED * row.answers:
        return f"It gave a verdict on only {row.decided} of {row.answers} answers."
    if row.agreement is None:
        return None
    low_kappa = row.kappa is not None and row.kappa < LEAST_KAPPA
    if row.agreement < LEAST_AGREEMENT or low_kappa:
        figures = f"{row.agreement:.0%} of {row.decided} answers, with a kappa of {row.kappa or 0:.2f}"
        return f"It agrees with people on {figures}; {LEAST_AGREEMENT:.0%} and {LEAST_KAPPA} are wanted."
    return None
