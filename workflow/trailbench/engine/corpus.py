"""Searching and asking a folder of documents, with the very code that the workflow measures."""

import warnings
from collections.abc import AsyncIterator, Callable, Collection, Generator, Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from trailbench.documents.metadata import Where
from trailbench.documents.problems import UNREADABLE, ReadingProblem
from trailbench.engine.answering import shared_tools
from trailbench.engine.needs import Needs
from trailbench.engine.problems import problems_of
from trailbench.engine.replies import Reply, reply_of
from trailbench.engine.scopes import Documents, checked_query
from trailbench.engine.store import Store
from trailbench.engine.tools import AgentTool, Toolbox, forest_tools, tools_of
from trailbench.engine.version import Version
from trailbench.errors import Failure, TrailbenchError
from trailbench.indexes.forest.writing import WritableForest
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.models.retrying import forget_outages
from trailbench.records.answers import Answer, Query, Step
from trailbench.records.documents import Passage, ScoredPassage, scored
from trailbench.snapshots import IndexChangedError
from trailbench.systems.base.attempt import Watch
from trailbench.systems.base.conversation_search import search_in_conversation
from trailbench.systems.base.system import Components, Tool

T = TypeVar("T")
History = Sequence[Mapping[str, str]] | None
ModelRole = Mapping[str, Any] | None

# A call begins again on the new version if a build ends under it, up to this many times.
MOST_RESTARTS = 8
MOST_WARNINGS = 50


class Corpus:
    """A folder of documents to search and ask. Make one with `build` or `open`. Threads may share it.

    Each call reads one whole version of the index: the latest that a build has finished.
    """

    def __init__(self, store: Store) -> None:
        self._models = Models(store.runtime(store.settings))
        self._version = Version(store, self._models)
        self.bench = self.components
        """The earlier name of `components`."""

    @classmethod
    def build(cls, documents: str | PathLike[str], root: str | PathLike[str], **settings: Any) -> Self:
        """Read the files that are new or changed. `settings` are keys of the config, or of a corpus in it."""
        from trailbench.engine.updating import update

        store = Store.create(Path(documents).expanduser(), Path(root).expanduser().absolute(), settings)
        listed = store.settings.systems if "systems" in settings else []
        systems = [system for system in listed if system not in store.settings.own_systems]
        update(store, systems)
        corpus = cls(store)
        corpus._prepare_encoders(systems)
        corpus._warn_of_problems()
        return corpus

    @classmethod
    def open(cls, root: str | PathLike[str], **settings: Any) -> Self:
        """Open an index, or a study's results/CORPUS. `settings` are laid over those that it was built with."""
        corpus = cls(Store.open(Path(root).expanduser().absolute(), settings))
        changes = corpus.store.changes()
        if changes:
            warnings.warn(f"{root} is stale: {'; '.join(changes[:5])}. Build it again.", stacklevel=2)
        return corpus

    @property
    def store(self) -> Store:
        return self._version.store

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that could be read."""
        return self.on_latest(lambda version: list(version.store.library.in_scope(None)))

    @property
    def problems(self) -> list[ReadingProblem]:
        """What a report's Failures would say of the files and the indexes."""
        return self.on_latest(lambda version: list(problems_of(version.store.library, version.store.corpus.ocr)))

    def search(
        self,
        text: str,
        system: str = "bm25",
        document: Documents = None,
        count: int = 8,
        *,
        where: Where | None = None,
        history: History = None,
    ) -> list[ScoredPassage]:
        """Return up to `count` passages of the documents that may be seen, best first. No language model is called."""
        if count < 1:
            raise TrailbenchError("`count` must be at least 1.")

        def search_in(version: Version) -> list[ScoredPassage]:
            library = version.store.library
            query = checked_query(text, library, document, where, history, may_be_empty=True)
            library.require(query.document)
            searcher = version.searcher(system, query.only)

            def search(words: str, most: int) -> list[Passage]:
                return searcher.search(words, query.document, most, Meter())

            found = search_in_conversation(search, query, count, library.language)[:count]
            return [replace(each, metadata=dict(library.metadata.of[each.document])) for each in _with_scores(found)]

        return self.on_latest(search_in)

    def ask(
        self,
        question: str,
        system: str = "tree",
        document: Documents = None,
        model: ModelRole = None,
        *,
        where: Where | None = None,
        history: History = None,
        watch: Watch | None = None,
    ) -> Reply:
        """Answer a question, or raise `Failure`. `model` takes the keys of a model role; `watch` gets each step."""

        def ask_in(version: Version) -> Reply:
            query = checked_query(question, version.store.library, document, where, history)
            answer = _attempt(version, query, system, model, watch)
            if answer.status != "ok":
                raise Failure(answer.status, answer.error or "")
            return reply_of(answer, query, version.store.library)

        return self.on_latest(ask_in)

    async def aask(self, question: str, *arguments: Any, **options: Any) -> Reply:
        """Do as `ask` does, without blocking the event loop. If the task is cancelled, no further call is made."""
        *_, reply = [event async for event in self.astream(question, *arguments, **options)]
        assert isinstance(reply, Reply)
        return reply

    def stream(self, question: str, *arguments: Any, **options: Any) -> Generator[Step | Reply, None, None]:
        """Do as `ask` does, but yield each `Step` as it is done, and last the `Reply`."""
        from trailbench.engine.streaming import stream

        return stream(lambda watch: self.ask(question, *arguments, **options, watch=watch))

    def astream(self, question: str, *arguments: Any, **options: Any) -> AsyncIterator[Step | Reply]:
        """Do as `stream` does, for `async for`."""
        from trailbench.engine.streaming import async_stream

        return async_stream(lambda watch: self.ask(question, *arguments, **options, watch=watch))

    def attempt(self, question: str, system: str, document: Documents = None, model: ModelRole = None) -> Answer:
        """Answer as `ask` does, but return the record that a study would keep, however it ended."""
        return self.on_latest(
            lambda version: _attempt(version, checked_query(question, version.store.library, document), system, model)
        )

    def tools(
        self, system: str = "forest", document: Documents = None, *, where: Where | None = None, write: bool = False
    ) -> list[AgentTool]:
        """Return the system's tools, for an agent of your own. A retriever has `search` and `read`.

        With `write`, the forest's tools see what agents have written, and can write more.
        """
        if write and system != "forest":
            raise TrailbenchError("Only the tools of `forest` can write.")

        def make(version: Version, only: frozenset[str] | None) -> tuple[Components, list[Tool]]:
            components = version.for_tools(system, only)
            if not write:
                return components, tools_of(system, components)
            _, of_forest = forest_tools(components, version.written(only))
            return components, [*of_forest, *shared_tools(components)]

        return Toolbox(self.on_latest, make, document, where, write).tools()

    def components(self, system: str) -> Components:
        """Return what the workflow would give the system of this name."""
        return self.on_latest(lambda version: version.components(system))

    @property
    def written(self) -> WritableForest:
        """The forest with what agents have written to it. The built one, which studies measure, stays as it is."""
        return self.on_latest(lambda version: version.written(None))

    def scope(self, document: str | None) -> str | None:
        """Return the document's id, or raise an error if it cannot be searched."""
        library = self.store.library
        library.require(checked_query("", library, document, may_be_empty=True).document)
        return document

    def refresh(self) -> None:
        """Open the latest version of the index now. Otherwise the next call does."""
        self._version = Version(self.store, self._models)

    def close(self) -> None:
        """Stop a vLLM server that `ask` started. The end of the process also does."""
        stop_server()

    def on_latest(self, work: Callable[[Version], T]) -> T:
        """Do some work on the latest version of the index, and on that alone."""
        forget_outages()
        if not self._version.is_latest():
            self.refresh()
        for _ in range(MOST_RESTARTS):
            try:
                return work(self._version)
            except IndexChangedError:
                self.refresh()
        return work(self._version)

    def _prepare_encoders(self, systems: Collection[str]) -> None:
        """Export the local embedder and reranker that these systems search with, or the first request would."""
        for system in systems:
            settings = Needs(system, self.store.settings).settings
            if settings.embedding and settings.embedding.backend != "endpoint":
                self._models.embedder(settings.embedding).embed(["ready"], "query")
            if settings.reranker:
                self._models.reranker(settings.reranker).score("ready", ["ready"], Meter())

    def _warn_of_problems(self) -> None:
        problems = self.problems
        for kind, subject, detail in problems[:MOST_WARNINGS]:
            message = f"{subject} was not read: {detail}" if kind == UNREADABLE else f"{subject}: {kind}. {detail}"
            warnings.warn(message, stacklevel=3)
        if len(problems) > MOST_WARNINGS:
            warnings.warn(f"The corpus's `problems` has {len(problems) - MOST_WARNINGS} more.", stacklevel=3)


def _attempt(version: Version, query: Query, system: str, model: ModelRole, watch: Watch | None = None) -> Answer:
    """Put a question to a system. A model that could not be opened is tried again by the next question."""
    try:
        return version.answerer(system, model)(query, watch)
    except TrailbenchError:
        version.forget_answerers()
        raise


def _with_scores(passages: list[Passage]) -> list[ScoredPassage]:
    """Return the passages with their search's own scores, or if those do not give the order, with 1 over the rank."""
    own = [passage for passage in passages if isinstance(passage, ScoredPassage)]
    if len(own) == len(passages) and all(first.score >= second.score for first, second in pairwise(own)):
        return own
    return [scored(passage, 1 / rank) for rank, passage in enumerate(passages, 1)]
