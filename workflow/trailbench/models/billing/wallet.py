"""The gate that every billed request passes: it keeps the ledger, and makes `budget_usd` a hard cap."""

import sys
import threading
import uuid
from collections.abc import Callable
from typing import TypeVar

from trailbench.config.roles import Model
from trailbench.errors import Failure, StorageError, TrailbenchError
from trailbench.models.billing.ledger import Entry, Ledger
from trailbench.models.billing.prices import bill, is_billed, token_price
from trailbench.records.usage import Usage

T = TypeVar("T")


class Wallet:
    def __init__(self, budget_usd: float | None, ledger: Ledger | None = None) -> None:
        self.budget_usd = budget_usd
        self.held_back = 0.0
        """A part of the budget that calls may not touch for now."""
        self._ledger = ledger or Ledger()
        self._turn = threading.Condition()
        self._in_flight = 0
        self._unwritten: list[Entry] = []

    def spent(self) -> float:
        with self._turn:
            return self._ledger.total()

    def hold_back_half(self) -> None:
        """For a job that indexes: one system's index must leave money to ask questions with."""
        if self.budget_usd is not None:
            self.held_back = max(0.0, self.budget_usd - self.spent()) / 2

    def pay(self, model: Model, at_most: Usage, request: Callable[[], tuple[T, Usage]]) -> tuple[T, Usage]:
        """Makes the request if the budget can bear `at_most`, and records what it cost."""
        price = token_price(model)
        if price is None or not is_billed(model):
            return request()
        call = uuid.uuid4().hex[:12]
        self._hold(Entry("hold", call, model.name, bill(price, at_most)))
        usd: float | None = None  # while unknown, the hold stands
        try:
            reply, usage = request()
            usd = bill(price, usage)
            return reply, usage
        except (Failure, TrailbenchError) as error:
            usd = None if isinstance(error, Failure) and error.may_be_billed else 0.0
            raise
        finally:
            with self._turn:
                if usd or (usd is not None and self.budget_usd is not None):
                    self._unwritten.append(Entry("spend", call, model.name, round(usd, 10)))
                self._in_flight -= 1
                self._turn.notify_all()
                try:
                    self._write()
                except StorageError as error:  # the reply is paid for, and must reach the cache; the next call stops
                    print(f"trailbench: {usd or 0:.6f} USD is not in the ledger. {error}", file=sys.stderr)

    def _write(self) -> None:
        while self._unwritten:
            self._ledger.append(self._unwritten[0])
            del self._unwritten[0]

    def _hold(self, hold: Entry) -> None:
        with self._turn:
            self._write()
            if self.budget_usd is not None:
                while not self._ledger.append(hold, self.budget_usd - self.held_back):
                    if not self._in_flight:
                        raise Failure("budget_exhausted", f"budget_usd ({self.budget_usd:g}) cannot bear the next call")
                    self._turn.wait()  # calls in flight will hand back what they did not use
            self._in_flight += 1
