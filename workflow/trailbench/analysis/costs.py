"""What a study's usage costs, at the prices of each system's models."""

from collections.abc import Iterable, Mapping

from trailbench.analysis.outcome import Outcome
from trailbench.config.settings import Settings
from trailbench.models.billing.prices import cost
from trailbench.records.usage import Usage


class Costs:
    """Prices usage in US dollars. None means that a model that was used has no price."""

    def __init__(self, settings: Settings) -> None:
        self._models = {system: settings.of(system).models for system in settings.systems}
        self._usd_per_hour = settings.machine_usd_per_hour

    def of_usage(self, usage: Mapping[str, Usage], system: str, *, discounted: bool = False) -> float | None:
        """Return the cost of this usage, by role, of one system's models."""
        models = self._models[system]
        return total(
            cost(getattr(models, role), used, self._usd_per_hour, discounted=discounted) for role, used in usage.items()
        )

    def of_answer(self, outcome: Outcome, *, discounted: bool = False) -> float | None:
        """Return what an answer cost. A team's own system says that itself."""
        if outcome.answer.reported:
            return outcome.answer.reported.usd
        return self.of_usage(outcome.usage, outcome.system, discounted=discounted)


def total(amounts: Iterable[float | None]) -> float | None:
    """Add up amounts. The sum is unknown if any part is."""
    listed = list(amounts)
    if None in listed:
        return None
    return sum((amount or 0.0 for amount in listed), 0.0)
