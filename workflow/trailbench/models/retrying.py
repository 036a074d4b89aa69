"""Trying a request again after a passing fault, and ceasing to once its endpoint is plainly down.

The SDK's own retries are off: an attempt that times out may still be billed, so each one has to pass the wallet.
"""

import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import tenacity
from msgspec import Struct

from trailbench.config.roles import Model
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
# A program that goes on, unlike a run, may find the endpoint up again.
DOWN_SECONDS = 60.0
_backoff = tenacity.wait_exponential_jitter(multiplier=0.5, max=30, jitter=0.25)


class EndpointDown(Failure):
    """The request was not sent."""


class _Down(Struct):
    kind: FailureKind
    cause: str
    time: float


class CircuitBreaker:
    """Every request to a model goes through `call`. All jobs of a run learn that it is open."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._threshold = max(FAILED_REQUESTS, math.ceil(FAILED_ATTEMPTS / (model.retries + 1)))
        self._note = run_folder() / "down" / digest([model.name, model.base_url])
        self._failed = 0
        self._deciding = threading.Lock()

    def call(self, request: Callable[[], T]) -> T:
        def unless_open() -> T:
            with self._deciding:
                self._refuse_if_open()
            return request()

        try:
            reply = _with_retries(unless_open, self._model.retries)
        except Failure as failure:
            if not is_outage(failure.kind):
                raise
            with self._deciding:
                self._refuse_if_open()
                self._failed += 1
                if self._failed < self._threshold:
                    raise
                reply = self._try_once_more(request)
        self._failed = 0
        return reply

    def open(self, failure: Failure) -> None:
        if is_outage(failure.kind) and not isinstance(failure, EndpointDown):
            write_json(self._note, _Down(failure.kind, str(failure), time.time()))

    def _try_once_more(self, request: Callable[[], T]) -> T:
        try:
            return _with_retries(request, self._model.retries, PATIENCE)
        except Failure as failure:
            self.open(failure)
            raise

    def _refuse_if_open(self) -> None:
        if self._note.exists():
            down = read_json(self._note, _Down)
            if self._note.is_relative_to(RUNS) or time.time() < down.time + DOWN_SECONDS:
                raise EndpointDown(down.kind, f"asking stopped, since {self._model.name} kept failing: {down.cause}")


def _with_retries(request: Callable[[], T], retries: int, patience: float = 1) -> T:
    def wait(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after if isinstance(error, Failure) else None
        return patience * _backoff(state) if asked is None else min(asked, LONGEST_WAIT)

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_worth_waiting_for),
        stop=tenacity.stop_after_attempt(retries + 1),
        wait=wait,
        sleep=interrupts.sleep,
        reraise=True,
    )(request)


def is_worth_waiting_for(error: BaseException) -> bool:
    """Whether waiting may help."""
    kinds = ("rate_limited", "server_error", "timeout", "connection_error")
    return isinstance(error, Failure) and not isinstance(error, EndpointDown) and error.kind in kinds
