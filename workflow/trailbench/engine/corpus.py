"""Searching and asking a folder of documents, with the very code that the workflow measures."""

import warnings
from collections.abc import Callable, Mapping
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
    """An answer, with what it rests on and what it used."""

    text: str
    citations: list[Page]
    """The pages that the model named as its support."""
    read: list[Page]
    """The pages whose text it was shown."""
    trace: list[Step]
    usage: Usage


class Corpus:
    """A folder of documents to search and ask. Make one with `build` or `open`. Indexes are built when needed."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.components = cache(self._components)
        """Gives what the workflow would give the system of this name."""
        self.bench = self.components
        """The earlier name of `components`."""
        self._searcher = cache(self._open_searcher)
        self._answerers: dict[str, Callable[[Query], Answer]] = {}
        self._models = Models(store.runtime(store.settings))

    @classmethod
    def build(cls, documents: str | PathLike[str], root: str | PathLike[str], **settings: Any) -> Self:
        """Read the files that are new or changed. `settings` are keys of the config, or of a corpus in it."""
        corpus = cls(Store.create(Path(documents).expanduser(), Path(root).expanduser().absolute(), settings))
        for listed in corpus.store.library.listed.values():
            if listed.error:
                warnings.warn(f"{listed.id} was not read: {listed.error}", stacklevel=2)
        return corpus

    @classmethod
    def open(cls, root: str | PathLike[str], **settings: Any) -> Self:
        """Open an index, or a study's results/CORPUS. `settings` are laid over those that it was built with."""
        store = Store.open(Path(root).expanduser().absolute(), settings)
        changes = store.changes()
        if changes:
            warnings.warn(f"{root} is stale: {'; '.join(changes[:5])}. Build it again.", stacklevel=2)
        return cls(store)

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that could be read."""
        return list(self.store.library.in_scope(None))

    def search(self, text: str, system: str = "bm25", document: str | None = None, count: int = 8) -> list[Passage]:
        """Return the best passages of one document or of all, best first. No language model is called."""
        if count < 1:
            raise TrailbenchError("`count` must be at least 1.")
        return self._searcher(system).search(text, self.scope(document), count, Meter())

    def ask(
        self, question: str, system: str = "tree", document: str | None = None, model: Mapping[str, Any] | None = None
    ) -> Reply:
        """Answer a question, or raise `Failure` if that fails. `model` takes the keys of a model role."""
        answer = self.attempt(question, system, document, model)
        if answer.status != "ok":
            raise Failure(answer.status, answer.error or "")
        return Reply(answer.answer, answer.citations, answer.read, answer.trace, answer.usage)

    def attempt(
        self, question: str, system: str, document: str | None = None, model: Mapping[str, Any] | None = None
    ) -> Answer:
        """Answer as `ask` does, but return the record that a study would keep, however it ended."""
        key = digest([system, dict(model) if model else None])
        if key not in self._answerers:
            self._answerers[key] = self._open_answerer(system, model)
        return self._answerers[key](Query("asked", question, self._known(document)))

    def tools(self, system: str = "forest", document: str | None = None, *, write: bool = False) -> list[AgentTool]:
        """Return the system's tools, for an agent of your own. A retriever has `search` and `read`.

        With `write`, the forest's tools see what agents have written, and can write more.
        """
        if write and system != "forest":
            raise TrailbenchError("Only the tools of `forest` can write.")
        components = self.components_of_tools(system)
        scope = Query("tool", "", self.scope(document))
        if write:
            _, of_forest = forest_tools(components, self.written)
            tools = [*of_forest, *shared_tools(components)]
        else:
            tools = tools_of(system, components)
        offered = (tool for tool in tools if tool.offered(scope))
        largest = components.settings.agent.observation_tokens
        return [AgentTool.of(tool, largest, scope.document, self.scope) for tool in offered]

    def components_of_tools(self, system: str) -> Components:
        """Return a system's components for the user's own agent, which is not held to the limits of a tiny model."""
        theirs = {"backend": "transformers", "name": "the user's"}
        return self._components(system, self.store.settings_with({"models": {"answer": theirs}}))

    @cached_property
    def written(self) -> WritableForest:
        """The forest with what agents have written to it. The built one, which studies measure, stays as it is."""
        library = self.components("forest").library
        return WritableForest(library.files.forest, library.language, library.files.writes)

    def scope(self, document: str | None) -> str | None:
        """Return the document's id, or raise an error if it cannot be searched."""
        self.store.library.require(self._known(document))
        return document

    def close(self) -> None:
        """Stop a vLLM server that `ask` started. The end of the process also does."""
        stop_server()

    def _known(self, document: str | None) -> str | None:
        """Return the document's id, or raise an error if there is no such document."""
        listed = self.store.library.listed
        if document is not None and document not in listed:
            raise TrailbenchError(f"There is no document `{document}`. {suggest(document, listed)}"[:500])
        return document

    def _components(self, system: str, settings: Settings | None = None) -> Components:
        """Build any indexes that a system lacks, and return all that it is made from."""
        needs = Needs(system, settings or self.store.settings)
        library = self.store.library
        if "gold_pages" in needs.names:
            raise TrailbenchError(f"{system} needs gold pages, which a new question does not have.")
        self.store.of(needs).require(needs.indexes(tables=any(listed.table for listed in library.listed.values())))
        return Components(library, needs.settings, self._models)

    def _open_answerer(self, system: str, model: Mapping[str, Any] | None) -> Callable[[Query], Answer]:
        chosen = {"models": {"answer": dict(model)}} if model else {}
        settings = self.store.settings_with(chosen)
        if system not in settings.systems:  # the preset's answer model depends on whether an agent is listed
            settings = self.store.settings_with(chosen, {"systems": [system], "baseline": None})
        answering = settings.models.answer if model else settings.of(system).models.answer
        Needs(system, settings).check_model(system)
        self.store.prepare(settings, {"answer": answering})
        chat = self._models.chat("answer", answering)
        return answerer(system, self._components(system, settings), chat, replay=False)

    def _open_searcher(self, system: str) -> Searcher:
        retriever = Needs(system, self.store.settings).system
        if not isinstance(retriever, Retriever):
            raise TrailbenchError(f"{system} needs a language model to find its evidence. Use `ask`, or `tools`.")
        return searcher_of(retriever, self.components(system))
