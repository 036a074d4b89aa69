"""What a model's usage costs."""

from functools import cache
from urllib.parse import urlsplit

import yaml

from trailbench.config.roles import Model, TokenPrice
from trailbench.records.usage import Usage
from trailbench.resources import resource


def token_price(model: Model) -> TokenPrice | None:
    """The price that the model is billed at: the config's, or else the price list's."""
    if model.backend != "endpoint":
        return None
    return model.price or _price_list().get(model.name.removeprefix("openai/"))


def is_billed(model: Model) -> bool:
    price = token_price(model)
    return price is not None and price.input + price.output > 0


def runs_here(model: Model) -> bool:
    return model.backend != "endpoint" or urlsplit(model.base_url or "").hostname in ("127.0.0.1", "localhost", "::1")


def bill(price: TokenPrice, usage: Usage, *, discounted: bool = True) -> float:
    cached_rate = price.cached_input if discounted and price.cached_input is not None else price.input
    fresh_tokens = usage.prompt_tokens - usage.cached_tokens
    return (
        fresh_tokens * price.input + usage.cached_tokens * cached_rate + usage.completion_tokens * price.output
    ) / 1e6


def cost(model: Model, usage: Usage, machine_usd_per_hour: float, *, discounted: bool) -> float | None:
    """By tokens where there is a price, by busy time on this machine, and None for an unpriced model elsewhere."""
    if price := token_price(model):
        return bill(price, usage, discounted=discounted)
    return usage.busy_seconds / 3600 * machine_usd_per_hour if runs_here(model) else None


@cache
def _price_list() -> dict[str, TokenPrice]:
    listed = yaml.safe_load(resource("prices.yaml").read_bytes())
    return {name: TokenPrice.model_validate(price) for name, price in listed.items()}
