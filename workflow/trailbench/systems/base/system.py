"""The shapes that a system can take. Each supplies only its way of finding evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.index import INDEX as FOREST
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.index import OpenIndexes
from trailbench.indexes.search.chunks import INDEX as CHUNKS
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.catalogue import Catalogue
from trailbench.indexes.tree.index import INDEX as TREES
from trailbench.indexes.tree.store import Trees
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.embedder import Embedder
from trailbench.models.pool import Models
from trailbench.models.reranker import Reranker
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.systems.base.attempt import Attempt

Need = str
"""The name of an index, or `reranker`."""


@dataclass(frozen=True)
class Components:
    """What a system is built from."""

    library: Library
    settings: SystemSettings
    models: Models

    def __post_init__(self) -> None:
        if self.settings.variant_folders:
            object.__setattr__(self, "library", self.library.at(self.settings.variant_folders))

    @cached_property
    def indexes(self) -> OpenIndexes:
        return OpenIndexes(self.library)

    @property
    def chunks(self) -> list[Passage]:
        return self.indexes[CHUNKS]

    @property
    def trees(self) -> Trees:
        return self.indexes[TREES]

    @property
    def forest(self) -> Forest:
        return self.indexes[FOREST]

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.library, self.trees)

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.library.files, self.forest, self.settings.forest.locate, lambda: self.embedder)

    @property
    def embedder(self) -> Embedder:
        if self.settings.embedding is None:
            raise TrailbenchError("A system that embeds must list `vectors` in its `needs`.")
        return self.models.embedder(self.settings.embedding)

    @property
    def reranker(self) -> Reranker:
        if self.settings.reranker is None:
            raise TrailbenchError("A system that reranks must list `reranker` in its `needs`.")
        return self.models.reranker(self.settings.reranker)


@dataclass(frozen=True)
class Observation:
    """What a tool found. Only `passages` count as reading."""

    note: str = ""
    passages: Sequence[Passage] = ()
    rest: Callable[[Sequence[Passage]], str] | None = None
    """Given what did not fit, says how to ask for it."""
    in_full: int | None = None
    """Of a ranking: how many passages are shown whole. The others get a line each, and do not count as read."""
    leads: Mapping[Passage, str] = field(default_factory=dict)
    """The line that stands for a passage that is not shown whole. Without one, its opening words do."""
    remarks: Mapping[Page, str] = field(default_factory=dict)
    """What to say of a page's passage beside its text, such as the link that led to it."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    run: Callable[[str, Query, Meter], Observation]
    """Takes the model's argument. Raises `ToolError` if that makes no sense."""
    offered: Callable[[Query], bool] = lambda query: True
    tokens: int | None = None
    """A budget of its own for what it shows."""
    briefing: Callable[[Query], str] = lambda query: ""
    """What an agent must know before its first call, and would otherwise spend one on."""
    first_passages: Callable[[Query, int, Meter], Observation] | None = None
    """Finds passages for the agent's first prompt, within so many tokens, so that it may need no tool call."""

    def budget(self, largest: int) -> int:
        return min(self.tokens or largest, largest)


class ToolError(Exception):
    """A bad action. The model is shown the message, and goes on."""


@dataclass(frozen=True)
class _Shape:
    needs: Callable[[SystemSettings], set[Need]] = field(default=lambda settings: set(), kw_only=True)


@dataclass(frozen=True)
class Retriever(_Shape):
    """Finds passages with no language model. One call then answers from them."""

    searcher: Callable[[Components], Searcher]


@dataclass(frozen=True)
class Control(_Shape):
    """Is handed its passages. It bounds the comparison, and takes no part in it."""

    passages: Callable[[Components], Callable[[Query], list[Passage]]]
    has_tools: bool = False
    """Those that all agents share."""


@dataclass(frozen=True)
class Agent(_Shape):
    """Runs on the shared loop, with these tools beside the shared ones."""

    tools: Callable[[Components], list[Tool]]
    briefing: Callable[[Components, Query, int], str] = lambda components, query, tokens: ""
    """What it is shown before the question, and on every turn after. It should keep within the given tokens."""
    starts_with_passages: bool = False
    """One of its tools has `first_passages`, so the config's `reading` bears on it."""


@dataclass(frozen=True)
class Troop(Agent):
    """Several such agents at once, each on a part of the question."""


@dataclass(frozen=True)
class Router(_Shape):
    """Hands each question to one of several systems."""

    routes: Mapping[str, "System"]
    choose: Callable[[Attempt, Chat], str]


@dataclass(frozen=True)
class External(_Shape):
    """Answers in a way of its own, as somebody else's program does, on our model. It runs only when it is asked for."""

    answerer: Callable[[Components, Chat], Callable[[Attempt], str]]


System = Retriever | Control | Agent | Router | External
