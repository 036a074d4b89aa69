"""Trying a request again after a passing fault.

The SDK's own retries are off: an attempt that times out may still be billed, so each one has to pass the wallet.
"""

from collections.abc import Callable
from typing import TypeVar

import tenacity

from trailbench.errors import Failure

T = TypeVar("T")

LONGEST_WAIT = 120.0
_backoff = tenacity.wait_exponential_jitter(multiplier=0.5, max=30, jitter=0.25)


def with_retries(request: Callable[[], T], retries: int) -> T:
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(retries + 1),
        wait=_wait,
        reraise=True,
    )(request)


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, Failure) and error.kind in ("rate_limited", "server_error", "timeout", "connection_error")


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, Failure) else None
    return _backoff(state) if asked is None else min(asked, LONGEST_WAIT)
