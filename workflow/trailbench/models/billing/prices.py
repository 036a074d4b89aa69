"""What a model's usage costs."""

from functools import cache
from urllib.parse import urlsplit

import yaml

from trailbench.config.roles import Model, TokenPrice
from trailbench.records.usage import Usage
from trailbench.resources import resource


def token_price(model: Model) -> TokenPrice | None:
    """Return an endpoint's price from the config, or else from the price list. Other models have none."""
    if model.backend != "endpoint":
        return None
    return model.price or _price_list().get(model.name.removeprefix("openai/"))


def is_billed(model: Model) -> bool:
    """Say whether calls to the model cost money."""
    price = token_price(model)
    return price is not None and price.input + price.output > 0


def runs_here(model: Model) -> bool:
    """Say whether the model runs on this machine, which an endpoint at a loopback address does too."""
    if model.backend != "endpoint":
        return True
    return urlsplit(model.base_url or "").hostname in ("127.0.0.1", "localhost", "::1")


def bill(price: TokenPrice, usage: Usage, *, discounted: bool = True) -> float:
    """Return the usage's cost in US dollars. With `discounted`, cached tokens cost their own rate if there is one."""
    cached_rate = price.input
    if discounted and price.cached_input is not None:
        cached_rate = price.cached_input
    fresh_tokens = usage.prompt_tokens - usage.cached_tokens
    input_cost = fresh_tokens * price.input + usage.cached_tokens * cached_rate
    output_cost = usage.completion_tokens * price.output
    return (input_cost + output_cost) / 1e6  # prices are per million tokens


def cost(model: Model, usage: Usage, machine_usd_per_hour: float, *, discounted: bool) -> float | None:
    """Return the usage's cost in US dollars: by tokens if the model has a price, or else by this machine's busy time.

    The cost of a model that has no price and runs elsewhere is unknown, and is None.
    """
    price = token_price(model)
    if price:
        return bill(price, usage, discounted=discounted)
    if runs_here(model):
        return usage.busy_seconds / 3600 * machine_usd_per_hour
    return None


@cache
def _price_list() -> dict[str, TokenPrice]:
    """Read the prices that ship with trailbench, by model name."""
    listed = yaml.safe_load(resource("prices.yaml").read_bytes())
    return {name: TokenPrice.model_validate(price) for name, price in listed.items()}
