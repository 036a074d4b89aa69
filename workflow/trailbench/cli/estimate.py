"""An estimate, as the terminal shows it."""

from trailbench.models.billing.ledger import Ledger
from trailbench.pipeline.estimate import WorkEstimate, estimate
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.sensitivity import Sensitivity, sensitivities
from trailbench.records.usage import Usage

_ROW = "{:<24}{:>9}{:>16}{:>16}{:>9}{:>12}"
_HEADINGS = ("calls", "prompt tokens", "output tokens", "hours", "cost, USD")


def describe_estimate(plan: Plan) -> str:
    scenarios = estimate(plan)
    totals = [_total(name, lines) for name, lines in scenarios.items()]
    settings = plan.settings
    text = [
        f"Preset {settings.preset}, answering with {settings.models.answer.name}, less what is in the cache.",
        "",
        _ROW.format("Likely", *_HEADINGS),
        *map(_row, scenarios["likely"]),
        "",
        _ROW.format("In all", *_HEADINGS),
        *map(_row, totals),
        "",
        "In `high`, every agent takes every step and every reply is of the greatest length.",
        "A model on this machine sends no bill. The assumptions are in resources/estimate.yaml.",
    ]
    if plan.experiments:
        text.append("Experiments and synthesis are counted in full, whatever of them is in the cache.")
    if totals[0].usd is None:
        text.append("A model has no known price: give its role a `price`.")
    if settings.budget_usd is not None:
        text.append(f"budget_usd is {settings.budget_usd:g}, of which {Ledger().total():.2f} is spent.")
    return "\n".join([*text, *(line for each in sensitivities(plan) for line in ("", _detectable(each)))])


def _detectable(each: Sensitivity) -> str:
    asked = f"{each.corpus}: {each.questions:,} questions in {each.clusters:,} clusters"
    advice = " If these are all your documents, set `claim: these_documents`." * (each.clusters < each.questions)
    if each.detectable is None:
        return f"{asked} are too few for any detectable difference from the baseline.{advice}"
    gap = f"about {100 * each.detectable:.0f} points, at a power of 80%"
    return f"{asked} give a detectable difference from the baseline of {gap}.{advice}"


def _total(name: str, lines: list[WorkEstimate]) -> WorkEstimate:
    bills = [line.usd for line in lines if line.usd is not None]
    usage = sum((line.usage for line in lines), Usage())
    return WorkEstimate(
        name, usage, sum(line.hours for line in lines), sum(bills) if len(bills) == len(lines) else None
    )


def _row(line: WorkEstimate) -> str:
    counts = (f"{count:,}" for count in (line.usage.calls, line.usage.prompt_tokens, line.usage.completion_tokens))
    return _ROW.format(line.work, *counts, f"{line.hours:.2f}", "unknown" if line.usd is None else f"${line.usd:,.2f}")
