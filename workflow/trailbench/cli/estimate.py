"""Format the estimate of a run's calls, tokens, hours and cost, for `trailbench estimate`."""

from trailbench.models.billing.ledger import Ledger
from trailbench.pipeline.estimate import WorkEstimate, estimate
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.sensitivity import Sensitivity, sensitivities
from trailbench.pipeline.without_gold import outlooks
from trailbench.records.usage import Usage

_ROW = "{:<24}{:>9}{:>16}{:>16}{:>9}{:>12}"
_HEADINGS = ("calls", "prompt tokens", "output tokens", "hours", "cost, USD")


def describe_estimate(plan: Plan) -> str:
    """Return a table of the likely work, the total of each scenario, and the difference that each corpus can detect."""
    scenarios = estimate(plan)
    totals = [_total(name, work) for name, work in scenarios.items()]
    settings = plan.settings
    lines = [
        f"Preset {settings.preset}, answering with {settings.models.answer.name}, less what is in the cache.",
        "",
        _ROW.format("Likely", *_HEADINGS),
        *map(_format_row, scenarios["likely"]),
        "",
        _ROW.format("In all", *_HEADINGS),
        *map(_format_row, totals),
        "",
        "In `high`, every agent takes every step and every reply is of the greatest length.",
        "A model on this machine sends no bill. The assumptions are in resources/estimate.yaml.",
    ]
    if plan.experiments:
        lines.append("Experiments and synthesis are counted in full, whatever of them is in the cache.")
    if totals[0].usd is None:
        lines.append("A model has no known price: give its role a `price`.")
    if settings.budget_usd is not None:
        lines.append(f"budget_usd is {settings.budget_usd:g}, of which {Ledger().total():.2f} is spent.")
    for outlook in outlooks(plan):
        lines += ["", outlook.text]
    for sensitivity in sensitivities(plan):
        lines += ["", _describe_sensitivity(sensitivity)]
    return "\n".join(lines)


def _describe_sensitivity(sensitivity: Sensitivity) -> str:
    """Return a sentence on the smallest difference in accuracy that a corpus's questions can detect."""
    sample = f"{sensitivity.corpus}: {sensitivity.questions:,} questions in {sensitivity.clusters:,} clusters"
    if sensitivity.detectable is None:
        text = f"{sample} are too few for any detectable difference from the baseline."
    else:
        gap = f"about {100 * sensitivity.detectable:.0f} points, at a power of 80%"
        text = f"{sample} give a detectable difference from the baseline of {gap}."
    if sensitivity.clusters < sensitivity.questions and sensitivity.claim == "similar_documents":
        text += " If these are all your documents, set `claim: these_documents`."
    return text


def _total(name: str, parts: list[WorkEstimate]) -> WorkEstimate:
    """Add up the parts of a scenario. The total cost is unknown if the cost of any part is."""
    usage = sum((part.usage for part in parts), Usage())
    hours = sum(part.hours for part in parts)
    known_costs = [part.usd for part in parts if part.usd is not None]
    usd = sum(known_costs) if len(known_costs) == len(parts) else None
    return WorkEstimate(name, usage, hours, usd)


def _format_row(row: WorkEstimate) -> str:
    counts = [f"{count:,}" for count in (row.usage.calls, row.usage.prompt_tokens, row.usage.completion_tokens)]
    cost = "unknown" if row.usd is None else f"${row.usd:,.2f}"
    return _ROW.format(row.work, *counts, f"{row.hours:.2f}", cost)
