"""One whole version of an index, with the systems that have been opened on it."""

import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from trailbench.config.settings import Settings
from trailbench.engine.answering import FILTERS_IN_MEMORY, Answerer, answerer
from trailbench.engine.needs import Needs
from trailbench.engine.store import Store
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.writing import WritableForest
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.pool import Models
from trailbench.snapshots import IndexChangedError, Snapshot
from trailbench.storage import digest
from trailbench.systems.base.naming import searcher_of
from trailbench.systems.base.system import Components, Retriever


class Version:
    """What a `Corpus` reads between two builds. `only` is a filter's documents, or None for all."""

    def __init__(self, store: Store, models: Models) -> None:
        self.store = store.pinned()
        self._models = models
        self._answerers: dict[str, Answerer] = {}
        self._opening = threading.RLock()
        self.components = cache(self._components)
        self.searcher = lru_cache(FILTERS_IN_MEMORY)(self._searcher)
        self.for_tools = lru_cache(FILTERS_IN_MEMORY)(self._for_tools)
        self.written = lru_cache(FILTERS_IN_MEMORY)(self._written)

    def is_latest(self) -> bool:
        """Say whether no build has changed the documents since this version was opened."""
        snapshot = self.store.library.stored
        assert isinstance(snapshot, Snapshot)
        return snapshot.is_latest()

    def answerer(self, system: str, model: Mapping[str, Any] | None) -> Answerer:
        """Return what puts questions to a system with this model, or with None the config's."""
        key = digest([system, dict(model) if model else None])
        with self._opening:
            if key not in self._answerers:
                self._answerers[key] = self._open_answerer(system, model)
            return self._answerers[key]

    def forget_answerers(self) -> None:
        """Have the next question connect to its model anew."""
        with self._opening:
            self._answerers.clear()

    def _components(self, system: str, settings: Settings | None = None) -> Components:
        """Return all that a system is made from. If an index must be built first, this version is then outdated."""
        needs = Needs(system, settings or self.store.settings)
        library = self.store.library
        if "gold_pages" in needs.names:
            raise TrailbenchError(f"{system} needs gold pages, which a new question does not have.")
        indexes = needs.indexes(tables=any(listed.table for listed in library.listed.values()))
        store = self.store.of(needs)
        if store.missing(indexes):
            store.require(indexes)
            raise IndexChangedError(f"The indexes of {system} keep changing. Is another program building them?")
        return Components(library, needs.settings, self._models)

    def _searcher(self, system: str, only: frozenset[str] | None) -> Searcher:
        retriever = Needs(system, self.store.settings).system
        if not isinstance(retriever, Retriever):
            raise TrailbenchError(f"{system} needs a language model to find its evidence. Use `ask`, or `tools`.")
        return searcher_of(retriever, self.components(system).only(only))

    def _for_tools(self, system: str, only: frozenset[str] | None) -> Components:
        """Return a system's components for the user's own agent, which is not held to the limits of a tiny model."""
        if only is not None:
            return self.for_tools(system, None).only(only)
        theirs = {"backend": "transformers", "name": "the user's"}
        return self._components(system, self.store.settings_with({"models": {"answer": theirs}}))

    def _written(self, only: frozenset[str] | None) -> WritableForest:
        return WritableForest(self.for_tools("forest", only).forest, self.store.files.writes, only)

    def _open_answerer(self, system: str, model: Mapping[str, Any] | None) -> Answerer:
        chosen = {"models": {"answer": dict(model)}} if model else {}
        settings = self.store.settings_with(chosen)
        if system not in settings.systems:  # the preset's answer model depends on whether an agent is listed
            settings = self.store.settings_with(chosen, {"systems": [system], "baseline": None})
        answering = settings.models.answer if model else settings.of(system).models.answer
        Needs(system, settings).check_model(system)
        self.store.prepare(settings, {"answer": answering})
        components = self._components(system, settings)
        return answerer(system, components, self._models.chat("answer", answering), replay=False)
