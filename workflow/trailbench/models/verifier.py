"""An entailment model, which says whether a premise bears a claim out, through the cache."""

import threading
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import Model, Runtime
from trailbench.models.billing.meter import Meter, SharedClock
from trailbench.models.cache import Cache
from trailbench.records.usage import Usage
from trailbench.storage import digest

if TYPE_CHECKING:
    from trailbench.models.backends.local_entailment import LocalEntailment


class Entailment(Struct):
    """A cache entry: the chances that a premise entails a claim and that it contradicts it, and what that took."""

    entailed: float
    contradicted: float
    usage: Usage


class Verifier:
    """An entailment model whose calls are cached and metered."""

    def __init__(self, model: Model, runtime: Runtime) -> None:
        self.model = model
        self._runtime = runtime
        self._cache = Cache(runtime.cache, "entailment", Entailment)
        self._clock = SharedClock()
        self._turn = threading.Lock()
        self._backend: LocalEntailment | None = None

    def check(self, premise: str, claim: str, meter: Meter) -> Entailment:
        """Return how likely it is that the premise entails the claim, and that it contradicts it."""
        key = digest([self.model.name, self.model.revision, premise, claim])
        entry = self._cache.get(key)
        if entry is None:
            self._runtime.allow_call()
            with self._turn:
                backend = self._connect()
                with self._clock.call() as timing:
                    entailed, contradicted, usage = backend.check(premise, claim)
            usage = replace(usage, seconds=timing.seconds, busy_seconds=timing.busy_seconds)
            entry = Entailment(entailed, contradicted, usage)
            self._cache.put(key, entry)
        meter.add("verifier", entry.usage)
        return entry

    def _connect(self) -> "LocalEntailment":
        """Return the backend, which is imported and loaded at the first cache miss."""
        if self._backend is None:
            from trailbench.models.backends.local_entailment import LocalEntailment

            self._backend = LocalEntailment(self.model)
        return self._backend
