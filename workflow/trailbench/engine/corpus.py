"""Searching and asking a folder of documents, with the very code that the workflow measures."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from trailbench.config.settings import Settings
from trailbench.config.strict import suggest
from trailbench.engine.answering import answerer, shared_tools
from trailbench.engine.needs import Needs
from trailbench.engine.store import Store
from trailbench.engine.tools import AgentTool, forest_tools, tools_of
from trailbench.errors import Failure, TrailbenchError
from trailbench.indexes.forest.writing import WritableForest
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.records.answers import Answer, Query, Step
from trailbench.records.documents import Page, Passage
from trailbench.records.usage import Usage
from trailbench.storage import digest
from trailbench.systems.base.naming import searcher_of
from trailbench.systems.base.system import Components, Retriever


@dataclass(frozen=True)
class Reply:
    text: str
    citations: list[Page]
    """The pages that the model named as its support."""
    read: list[Page]
    """The pages whose text it was shown."""
    trace: list[Step]
    usage: Usage


class Corpus:
    """Make one with `build` or `open`. An index is built when a system first needs it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.components = cache(self._components)
        """What the workflow would give the system of this name."""
        self._searcher = cache(self._open_searcher)
        self._answerers: dict[str, Any] = {}
        self._models = Models(store.runtime(store.settings))

    @classmethod
    def build(cls, documents: str | PathLike[str], root: str | PathLike[str], **settings: Any) -> Self:
        """Reads the files that are new or changed. `settings` are keys of the config, or of a corpus in it."""
        corpus = cls(Store.create(Path(documents).expanduser(), Path(root).expanduser().absolute(), settings))
        for listed in corpus.store.library.listed.values():
            if listed.error:
                warnings.warn(f"{listed.id} was not read: {listed.error}", stacklevel=2)
        return corpus

    @classmethod
    def open(cls, root: str | PathLike[str], **settings: Any) -> Self:
        """An index, or a study's results/CORPUS. `settings` are laid over those that it was built with."""
        store = Store.open(Path(root).expanduser().absolute(), settings)
        if changes := store.changes():
            warnings.warn(f"{root} is stale: {'; '.join(changes[:5])}. Build it again.", stacklevel=2)
        return cls(store)

    @property
    def documents(self) -> list[str]:
        """The ids of those that could be read."""
        return list(self.store.library.in_scope(None))

    def search(self, text: str, system: str = "bm25", document: str | None = None, count: int = 8) -> list[Passage]:
        """The best passages first, of one document or of all. No language model is called."""
        if count < 1:
            raise TrailbenchError("`count` must be at least 1.")
        return self._searcher(system).search(text, self.scope(document), count, Meter())

    def ask(
        self, question: str, system: str = "tree", document: str | None = None, model: Mapping[str, Any] | None = None
    ) -> Reply:
        """`model` takes the keys of a model role. A question that gets no answer raises `Failure`."""
        answer = self.attempt(question, system, document, model)
        if answer.status != "ok":
            raise Failure(answer.status, answer.error or "")
        return Reply(answer.answer, answer.citations, answer.read, answer.trace, answer.usage)

    def attempt(
        self, question: str, system: str, document: str | None = None, model: Mapping[str, Any] | None = None
    ) -> Answer:
        """As `ask`, but gives the record that a study would keep, however it ended."""
        if (key := digest([system, model and dict(model)])) not in self._answerers:
            chosen = {"models": {"answer": dict(model)}} if model else {}
            settings = self.store.settings_with(chosen)
            if system not in settings.systems:  # the preset's answer model depends on whether an agent is listed
                settings = self.store.settings_with(chosen, {"systems": [system], "baseline": None})
            answering = (settings if model else settings.of(system)).models.answer
            Needs(system, settings).check_model(system)
            self.store.prepare(settings, {"answer": answering})
            chat = self._models.chat("answer", answering)
            self._answerers[key] = answerer(system, self._components(system, settings), chat, replay=False)
        answer: Answer = self._answerers[key](Query("asked", question, self._known(document)))
        return answer

    def tools(self, system: str = "forest", document: str | None = None, *, write: bool = False) -> list[AgentTool]:
        """The system's tools, for an agent of your own. A retriever has `search` and `read`.

        With `write`, the forest's tools see what agents have written, and can write more.
        """
        if write and system != "forest":
            raise TrailbenchError("Only the tools of `forest` can write.")
        components, scope = self.components_of_tools(system), Query("tool", "", self.scope(document))
        tools = (
            [*forest_tools(components, self.written)[1], *shared_tools(components)]
            if write
            else tools_of(system, components)
        )
        offered = (tool for tool in tools if tool.offered(scope))
        largest = components.settings.agent.observation_tokens
        return [AgentTool.of(tool, largest, scope.document, self.scope) for tool in offered]

    def components_of_tools(self, system: str) -> Components:
        """The user's agent is not the config's answer model, and is not held to the limits of a tiny one."""
        theirs = {"backend": "transformers", "name": "the user's"}
        return self._components(system, self.store.settings_with({"models": {"answer": theirs}}))

    @cached_property
    def written(self) -> WritableForest:
        """The forest with what agents have written to it. The built one, which studies measure, stays as it is."""
        library = self.components("forest").library
        return WritableForest(library.files.forest, library.language, library.files.writes)

    def scope(self, document: str | None) -> str | None:
        """The document, if it can be searched."""
        self.store.library.require(self._known(document))
        return document

    def close(self) -> None:
        """Stops a vLLM server that `ask` started. So does the end of the process."""
        stop_server()

    def _known(self, document: str | None) -> str | None:
        if document is not None and document not in (listed := self.store.library.listed):
            raise TrailbenchError(f"There is no document `{document}`. {suggest(document, listed)}"[:500])
        return document

    def _components(self, system: str, settings: Settings | None = None) -> Components:
        needs, library = Needs(system, settings or self.store.settings), self.store.library
        if "gold_pages" in needs.names:
            raise TrailbenchError(f"{system} needs gold pages, which a new question does not have.")
        self.store.of(needs).require(needs.indexes(tables=any(listed.table for listed in library.listed.values())))
        return Components(library, needs.settings, self._models)

    def _open_searcher(self, system: str) -> Searcher:
        if not isinstance(retriever := Needs(system, self.store.settings).system, Retriever):
            raise TrailbenchError(f"{system} needs a language model to find its evidence. Use `ask`, or `tools`.")
        return searcher_of(retriever, self.components(system))
