"""What a model's usage costs."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import yaml
from msgspec.structs import replace

from trailbench.config.roles import Model, TokenPrice
from trailbench.records.usage import Usage
from trailbench.resources import resource

# Where a price says nothing of it, writing to a vendor's cache costs this many times the input.
CACHE_WRITE_FACTOR = 1.25
# Names that mean a vendor's model at any address, such as a gateway's.
_VENDORS_NAME = re.compile(r"gpt-(?!oss)\d|o\d|text-embedding-(3|ada)|claude-|gemini-")


def token_price(model: Model, prompt_tokens: int = 0) -> TokenPrice | None:
    """Return an endpoint's price from the config, or else as it is listed for a prompt of this length."""
    if model.backend != "endpoint":
        return None
    return _fixed_price(model) or _listed_price(model, prompt_tokens)


def with_cost(model: Model, usage: Usage) -> Usage:
    """Record what one call cost at today's listed price, so that a later change of price leaves it as it was."""
    price = token_price(model, usage.prompt_tokens)
    if price is None or _fixed_price(model):
        return usage
    tokens = usage.prompt_tokens + usage.completion_tokens
    return replace(
        usage, priced_tokens=tokens, usd=bill(price, usage), usd_undiscounted=bill(price, usage, discounted=False)
    )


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
    if discounted:
        write_rate = CACHE_WRITE_FACTOR * price.input if price.cache_write is None else price.cache_write
        input_cost += usage.cache_write_tokens * (write_rate - price.input)
    output_cost = usage.completion_tokens * price.output
    return (input_cost + output_cost) / 1e6  # prices are per million tokens


def cost(model: Model, usage: Usage, machine_usd_per_hour: float, *, discounted: bool) -> float | None:
    """Return the usage's cost in US dollars: by tokens if the model has a price, or else by this machine's busy time.

    The cost of a model that has no price and runs elsewhere is unknown, and is None.
    """
    price = token_price(model)
    if price and not model.price and usage.priced_tokens == usage.prompt_tokens + usage.completion_tokens:
        return usage.usd if discounted else usage.usd_undiscounted
    if price:
        return bill(price, usage, discounted=discounted)
    if runs_here(model):
        return usage.busy_seconds / 3600 * machine_usd_per_hour
    return None


def _fixed_price(model: Model) -> TokenPrice | None:
    return model.price or _price_list().get(model.name.removeprefix("openai/"))


def _listed_price(model: Model, prompt_tokens: int) -> TokenPrice | None:
    """Return today's price by the genai-prices package, if that knows the model."""
    if runs_here(model) and not _VENDORS_NAME.match(model.name.removeprefix("openai/")):
        return None
    prices = _prices_of(model.name, model.base_url or "")
    if prices is None:
        return None

    def rate(name: str) -> float | None:
        listed: Any = getattr(prices, name, None)
        if not hasattr(listed, "tiers"):
            return None if listed is None else float(listed)
        return float([listed.base, *(tier.price for tier in listed.tiers if prompt_tokens > tier.start)][-1])

    return TokenPrice(
        input=rate("input_mtok") or 0.0,
        cached_input=rate("cache_read_mtok"),
        cache_write=rate("cache_write_mtok"),
        output=rate("output_mtok") or 0.0,
        date=_source(),
    )


@cache
def _source() -> str:
    from importlib.metadata import version

    return f"genai-prices {version('genai-prices')}"


@cache
def _prices_of(name: str, address: str) -> Any:
    """Look a model up at its provider's address, or else by a vendor's name. The package's own copy is used."""
    from genai_prices.data_snapshot import get_snapshot

    ways: list[tuple[str, str | None]] = [(name, address)]
    if _VENDORS_NAME.match(name.removeprefix("openai/")):
        ways.append((name.removeprefix("openai/"), None))
    for model_name, url in ways:
        with suppress(LookupError):
            _, listed = get_snapshot().find_provider_model(model_name, None, None, url)
            return listed.get_prices(datetime.now(UTC))
    return None


@cache
def _price_list() -> dict[str, TokenPrice]:
    """Read the prices that earlier releases used, by model name."""
    listed = yaml.safe_load(resource("prices.yaml").read_bytes())
    return {name: TokenPrice.model_validate(price) for name, price in listed.items()}
