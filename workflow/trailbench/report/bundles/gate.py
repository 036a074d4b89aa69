"""The gate for CI: it passes only if a loss of accuracy could have been seen, and none was."""

from datetime import UTC, datetime

from trailbench.errors import TrailbenchError
from trailbench.report.bundles.changes import RunComparison
from trailbench.report.bundles.contents import Bundle


def check_gate(compared: RunComparison, outdated: str | None = None) -> None:
    """Raise an error that says why the gate fails, if it does. `outdated` says why run B's tables are not current."""
    if outdated := outdated or compared.b.provenance.outdated:
        raise TrailbenchError(f"Run B is not current, so no loss can be ruled out: {outdated}. Run it again.")
    if compared.regressions:
        losses = ", ".join(f"{each.system} on {each.corpus}" for each in compared.regressions)
        raise TrailbenchError(f"Accuracy fell: {losses}.")
    _check_tested(compared)
    _check_complete(compared.b)
    _check_asked_again(compared)


def _check_tested(compared: RunComparison) -> None:
    """Fail where a system's answers gave the test nothing to work on."""
    tested = {(each.corpus, each.system) for each in compared.figures if each.measure == "accuracy"}
    for (corpus, system), both in compared.sides.items():
        if any(each.unfinished for each in (*both.a, *both.b)):
            raise TrailbenchError(f"An outage left {system} unfinished on {corpus}, so no loss can be ruled out.")
        if any(each.graded for each in both.a) and (corpus, system) not in tested:
            raise TrailbenchError(
                f"The runs share no graded answer of {system} on {corpus}, so no loss can be ruled out."
            )
    if not tested:
        raise TrailbenchError("The runs share no graded answer, so no loss can be ruled out.")


def _check_complete(run: Bundle) -> None:
    """Fail where run B left work undone, in any system."""
    if run.tables.get("outages"):
        raise TrailbenchError("An outage left run B incomplete, so no loss can be ruled out. Run it again.")
    if any(row.get("kind") == "budget exhausted" for row in run.tables.get("failures", [])):
        raise TrailbenchError("Run B stopped at budget_usd, so no loss can be ruled out. Raise it, and run again.")


def _check_asked_again(compared: RunComparison) -> None:
    """Fail where a live system's answers in run B are no newer than run A. Its service may have broken since."""
    a, b = compared.a, compared.b
    for both in compared.sides.values():
        if not both.pairs:
            continue
        first, second = both.pairs[0]
        if not _is_live(b, second.system):
            continue
        if first.system != second.system and a.provenance == b.provenance:
            continue  # two systems of one run are set against each other
        # Where run A has no time for the system, all that is known is its day.
        day = datetime.fromisoformat(a.provenance.date).replace(tzinfo=UTC).timestamp()
        before = a.provenance.corpora[first.corpus].asked.get(first.system, day)
        if b.provenance.corpora[second.corpus].asked.get(second.system, 0.0) <= before:
            raise TrailbenchError(
                f"{second.system} was not asked again after run A, so no loss can be ruled out. "
                "Ask it with: trailbench run --ask-again"
            )


def _is_live(run: Bundle, system: str) -> bool:
    return "call" in run.config.get("variants", {}).get(system, {})
