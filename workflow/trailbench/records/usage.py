"""The record of the tokens and time that model calls used."""

from msgspec import Struct


class Usage(Struct, frozen=True):
    """The tokens and time that some model calls used. Two usages can be added."""

    calls: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    """The part of `prompt_tokens` that the backend had cached."""
    completion_tokens: int = 0
    seconds: float = 0.0
    busy_seconds: float = 0.0
    """`seconds`, with each moment shared among the calls then in flight. Summed, it is the time the model was busy."""
    estimated_calls: int = 0
    """Calls whose backend gave no token counts, so that ours stand in."""
    served: tuple[str, ...] = ()
    """The revisions, or the names, that the backend said it ran."""
    overrun_calls: int = 0
    """Calls whose reply, with any thinking, was longer than `max_tokens`."""
    cache_write_tokens: int = 0
    """The part of `prompt_tokens` that the backend wrote to its cache, and bills extra for."""
    priced_tokens: int = 0
    """The tokens whose cost was recorded when their call was made. The next two are that cost."""
    usd: float = 0.0
    usd_undiscounted: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.prompt_tokens + other.prompt_tokens,
            self.cached_tokens + other.cached_tokens,
            self.completion_tokens + other.completion_tokens,
            self.seconds + other.seconds,
            self.busy_seconds + other.busy_seconds,
            self.estimated_calls + other.estimated_calls,
            tuple(sorted({*self.served, *other.served})),
            self.overrun_calls + other.overrun_calls,
            self.cache_write_tokens + other.cache_write_tokens,
            self.priced_tokens + other.priced_tokens,
            self.usd + other.usd,
            self.usd_undiscounted + other.usd_undiscounted,
        )
