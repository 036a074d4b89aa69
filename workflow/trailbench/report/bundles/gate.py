"""The gate for CI: it passes only if a loss of accuracy could have been seen, and none was."""

from datetime import UTC, datetime

from trailbench.errors import TrailbenchError
from trailbench.report.bundles.changes import RunComparison
from trailbench.report.bundles.contents import Bundle


def check_gate(compared: RunComparison, outdated: str | None = None) -> None:
    """Raise an error that says why the gate fails, if it does. `outdated` says why run B's tables are not current."""
    outdated = outdated or compared.b.provenance.outdated
    if outdated:
        raise TrailbenchError(f"Run B is not current, so no loss can be ruled out: {outdated}. Run it again.")
    if compared.regressions:
        losses = ", ".join(f"{figure.system} on {figure.corpus}" for figure in compared.regressions)
        raise TrailbenchError(f"Accuracy fell: {losses}.")
    _check_tested(compared)
    _check_complete(compared.b)
    _check_asked_again(compared)


def _check_tested(compared: RunComparison) -> None:
    """Fail where a system's answers gave the test nothing to work on."""
    tested = {(figure.corpus, figure.system) for figure in compared.figures if figure.measure == "accuracy"}
    for (corpus, system), results in compared.matched.items():
        if any(result.unfinished for result in (*results.a, *results.b)):
            raise TrailbenchError(f"An outage left {system} unfinished on {corpus}, so no loss can be ruled out.")
        if any(result.graded for result in results.a) and (corpus, system) not in tested:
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
    a = compared.a
    b = compared.b
    for results in compared.matched.values():
        if not results.pairs:
            continue
        result_a, result_b = results.pairs[0]
        if not _is_live(b, result_b.system):
            continue
        if result_a.system != result_b.system and a.provenance == b.provenance:
            continue  # two systems of one run are being compared
        # Where run A has no time for the system, all that is known is its day.
        day_of_a = datetime.fromisoformat(a.provenance.date).replace(tzinfo=UTC).timestamp()
        asked_in_a = a.provenance.corpora[result_a.corpus].asked.get(result_a.system, day_of_a)
        asked_in_b = b.provenance.corpora[result_b.corpus].asked.get(result_b.system, 0.0)
        if asked_in_b <= asked_in_a:
            raise TrailbenchError(
                f"{result_b.system} was not asked again after run A, so no loss can be ruled out. "
                "Ask it with: trailbench run --ask-again"
            )


def _is_live(run: Bundle, system: str) -> bool:
    """Say whether a system is a team's own, which the run asks through its `call` or its `url`."""
    variant = run.config.get("variants", {}).get(system, {})
    return "call" in variant or "url" in variant
