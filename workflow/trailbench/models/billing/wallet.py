"""The gate that every billed request passes: it keeps the ledger, and makes `budget_usd` a hard cap."""

import sys
import threading
import uuid
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from trailbench.config.roles import Model
from trailbench.errors import Failure, StorageError, TrailbenchError
from trailbench.models.billing.ledger import Entry, Ledger
from trailbench.models.billing.prices import bill, is_billed, token_price
from trailbench.records.usage import Usage

T = TypeVar("T")


class Wallet:
    """Pays for requests out of the budget. Wallets in any number of processes may share one ledger."""

    def __init__(self, budget_usd: float | None, ledger: Ledger | None = None) -> None:
        self.budget_usd = budget_usd
        self.held_back = 0.0
        """A part of the budget that calls may not touch for now."""
        self._ledger = ledger or Ledger()
        self._turn = threading.Condition()
        self._in_flight = 0
        self._unwritten: list[Entry] = []

    def spent(self) -> float:
        """Return all that the ledger records, including what is held for calls in flight."""
        with self._turn:
            return self._ledger.total()

    def hold_back_half(self) -> None:
        """Keep half of what is left out of reach, so that building one index leaves money to ask questions with."""
        if self.budget_usd is not None:
            self.held_back = max(0.0, self.budget_usd - self.spent()) / 2

    def pay(self, model: Model, at_most: Usage, request: Callable[[], tuple[T, Usage]]) -> tuple[T, Usage]:
        """Make the request if the budget can bear `at_most`, and record what it cost."""
        price = token_price(model, at_most.prompt_tokens)
        if price is None or not is_billed(model):
            return request()
        call = uuid.uuid4().hex[:12]
        if price.cache_write:
            at_most = replace(at_most, cache_write_tokens=at_most.prompt_tokens)
        self._hold(Entry("hold", call, model.name, bill(price, at_most)))
        usd: float | None = None  # while unknown, the hold stands
        try:
            reply, usage = request()
            usd = bill(token_price(model, usage.prompt_tokens) or price, usage)
            return reply, usage
        except (Failure, TrailbenchError) as error:
            may_be_billed = isinstance(error, Failure) and error.may_be_billed
            usd = None if may_be_billed else 0.0
            raise
        finally:
            with self._turn:
                has_hold = self.budget_usd is not None
                if usd is not None and (usd or has_hold):
                    self._unwritten.append(Entry("spend", call, model.name, round(usd, 10)))
                self._in_flight -= 1
                self._turn.notify_all()
                try:
                    self._write()
                except StorageError as error:  # the reply is paid for, and must reach the cache; the next call stops
                    print(f"trailbench: {usd or 0:.6f} USD is not in the ledger. {error}", file=sys.stderr)

    def _write(self) -> None:
        """Append to the ledger the spending that is not yet in it."""
        while self._unwritten:
            self._ledger.append(self._unwritten[0])
            del self._unwritten[0]

    def _hold(self, hold: Entry) -> None:
        """Set money aside for a call, or raise `Failure` if the budget cannot bear it."""
        with self._turn:
            self._write()
            if self.budget_usd is not None:
                while not self._ledger.append(hold, self.budget_usd - self.held_back):
                    if not self._in_flight:
                        raise Failure("budget_exhausted", f"budget_usd ({self.budget_usd:g}) cannot bear the next call")
                    self._turn.wait()  # calls in flight will hand back what they did not use
            self._in_flight += 1
