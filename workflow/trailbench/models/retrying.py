"""Trying a request again after a transient fault, and ceasing to once its endpoint is plainly down.

The SDK's own retries are off: an attempt that times out may still be billed, so each one has to pass the wallet.
"""

import math
import shutil
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import tenacity
from msgspec import Struct

from trailbench.errors import Failure, FailureKind, is_outage
from trailbench.models import interrupts
from trailbench.models.owner import RUNS, run_folder
from trailbench.storage import digest, read_json, write_json

T = TypeVar("T")

LONGEST_WAIT = 120.0
# An endpoint is in doubt once so many requests in a row, and so many attempts, have failed.
FAILED_REQUESTS = 3
FAILED_ATTEMPTS = 10
# The last request waits this much longer between its attempts, to outlast a server's restart.
PATIENCE = 4
# A run gives up on an endpoint for good. A long-lived program tries it again after this long.
DOWN_SECONDS = 60.0
_backoff = tenacity.wait_exponential_jitter(multiplier=0.5, max=30, jitter=0.25)


class EndpointDown(Failure):
    """The request was not sent, because its endpoint kept failing."""


class _Outage(Struct):
    """The stored record of why and when a circuit breaker opened."""

    kind: FailureKind
    cause: str
    time: float


class CircuitBreaker:
    """Retries a model's requests, and stops sending them once too many in a row have failed.

    Every request to a model goes through `call`. When the breaker opens, all jobs of the run learn of it from a file.
    """

    def __init__(self, name: str, address: str | None, retries: int) -> None:
        self._name = name
        self._retries = retries
        attempts_per_request = retries + 1
        self._threshold = max(FAILED_REQUESTS, math.ceil(FAILED_ATTEMPTS / attempts_per_request))
        self._outage_file = run_folder() / "down" / digest([name, address])
        self._failures_in_a_row = 0
        self._deciding = threading.Lock()

    def call(self, request: Callable[[], T]) -> T:
        """Make a request, with retries. Raise `EndpointDown` if the breaker is open."""

        def unless_open() -> T:
            with self._deciding:
                self._refuse_if_open()
            return request()

        try:
            reply = _with_retries(unless_open, self._retries)
        except Failure as failure:
            if not is_outage(failure.kind):
                raise
            with self._deciding:
                self._refuse_if_open()
                self._failures_in_a_row += 1
                if self._failures_in_a_row < self._threshold:
                    raise
                reply = self._try_once_more(request)
        self._failures_in_a_row = 0
        return reply

    def open(self, failure: Failure) -> None:
        """Stop all further requests to the model, if this failure is an outage that is not yet recorded."""
        if is_outage(failure.kind) and not isinstance(failure, EndpointDown):
            write_json(self._outage_file, _Outage(failure.kind, str(failure), time.time()))

    def _try_once_more(self, request: Callable[[], T]) -> T:
        """Retry a request with longer waits, and open the breaker if that fails too."""
        try:
            return _with_retries(request, self._retries, PATIENCE)
        except Failure as failure:
            self.open(failure)
            raise

    def _refuse_if_open(self) -> None:
        try:
            outage = read_json(self._outage_file, _Outage)
        except FileNotFoundError:
            return
        is_in_run = self._outage_file.is_relative_to(RUNS)
        if is_in_run or time.time() < outage.time + DOWN_SECONDS:
            raise EndpointDown(outage.kind, f"asking stopped, since {self._name} kept failing: {outage.cause}")


def forget_outages() -> None:
    """Let every model be tried again, as a service does for each new request. Within a run, nothing changes."""
    folder = run_folder() / "down"
    if not folder.is_relative_to(RUNS) and folder.exists():
        shutil.rmtree(folder, ignore_errors=True)


def _with_retries(request: Callable[[], T], retries: int, patience: float = 1) -> T:
    """Retry a request after transient faults. Wait as long as the server asks, or else `patience` times the backoff."""

    def wait(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        if isinstance(error, Failure) and error.retry_after is not None:
            return min(error.retry_after, LONGEST_WAIT)
        return patience * _backoff(state)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_worth_waiting_for),
        stop=tenacity.stop_after_attempt(retries + 1),
        wait=wait,
        sleep=interrupts.sleep,
        reraise=True,
    )
    return retrying(request)


def is_worth_waiting_for(error: BaseException) -> bool:
    """Say whether the same request may succeed after a wait."""
    if not isinstance(error, Failure) or isinstance(error, EndpointDown):
        return False
    return error.kind in ("rate_limited", "server_error", "timeout", "connection_error", "crashed")
