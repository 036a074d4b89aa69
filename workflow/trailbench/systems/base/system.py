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
from trailbench.indexes.search.chunks import Chunks
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.catalogue import Catalogue
from trailbench.indexes.tree.index import INDEX as TREES
from trailbench.indexes.tree.store import Trees
from trailbench.models.backends.interface import Image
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
    """What a system is built from: the documents, its settings, the models, and indexes that open on first use."""

    library: Library
    settings: SystemSettings
    models: Models
    whole: "Components | None" = None
    """If the library has only some of the documents, the components of all."""

    def __post_init__(self) -> None:
        if self.settings.variant_folders:
            object.__setattr__(self, "library", self.library.at(self.settings.variant_folders))

    @cached_property
    def indexes(self) -> OpenIndexes:
        return OpenIndexes(self.library, self.whole.indexes if self.whole else None)

    def only(self, documents: frozenset[str] | None) -> "Components":
        """Return the components of a corpus that has only these documents. A system built from them sees no other."""
        if documents is None:
            return self
        return Components(self.library.only(documents), self.settings, self.models, self)

    @property
    def chunks(self) -> Chunks:
        return self.indexes[CHUNKS]

    @property
    def trees(self) -> Trees:
        return self.indexes[TREES]

    @property
    def forest(self) -> Forest:
        return self.indexes[FOREST]

    @cached_property
    def catalogue(self) -> Catalogue:
        """Return the catalogue in which the tree's systems look for a document."""
        return Catalogue(self.library, self.trees)

    @cached_property
    def locator(self) -> Locator:
        """Return the search over the forest's passports."""
        return Locator(self.library, self.forest, self.settings.forest.locate, lambda: self.embedder)

    @property
    def embedder(self) -> Embedder:
        """Return the embedding model, or fail if the system's `needs` did not call for one."""
        if self.settings.embedding is None:
            raise TrailbenchError("A system that embeds must list `vectors` in its `needs`.")
        return self.models.embedder(self.settings.embedding)

    @property
    def reranker(self) -> Reranker:
        """Return the reranker, or fail if the system's `needs` did not call for one."""
        if self.settings.reranker is None:
            raise TrailbenchError("A system that reranks must list `reranker` in its `needs`.")
        return self.models.reranker(self.settings.reranker)


@dataclass(frozen=True)
class Observation:
    """What a tool found. Only `passages` count as reading."""

    note: str = ""
    passages: Sequence[Passage] = ()
    rest: Callable[[Sequence[Passage]], str] | None = None
    """Takes the passages that did not fit, and returns a sentence that says how to ask for them."""
    in_full: int | None = None
    """How many passages of a ranking are shown whole. The others get a line each, and do not count as read."""
    leads: Mapping[Passage, str] = field(default_factory=dict)
    """The line to show for each passage that is not shown whole. The default is the passage's opening words."""
    remarks: Mapping[Page, str] = field(default_factory=dict)
    """What to say of a page's passage beside its text, such as the link that led to it."""
    images: Mapping[Page, Image] = field(default_factory=dict)
    """Pages to show as images. They count as read."""


@dataclass(frozen=True)
class Tool:
    """An action that an agent can take. The model is shown the name and the description, and gives one argument."""

    name: str
    description: str
    run: Callable[[str, Query, Meter], Observation]
    """Takes the model's argument. Raises `ToolError` if that makes no sense."""
    offered: Callable[[Query], bool] = lambda query: True
    """Says whether the agent has the tool for a question."""
    tokens: int | None = None
    """The most tokens that one of its results may take, if that is less than other tools get."""
    briefing: Callable[[Query], str] = lambda query: ""
    """What an agent must know before its first call, and would otherwise spend one on."""
    first_passages: Callable[[Query, int, Meter], Observation] | None = None
    """Finds passages for the agent's first prompt, within so many tokens, so that it may need no tool call."""

    def budget(self, largest: int) -> int:
        """Return the tokens that one result may take: the tool's own limit, but at most `largest`."""
        return min(self.tokens or largest, largest)


TOOL_ERROR = "Error: "
"""How the observation begins when a tool has refused its argument."""


class ToolError(Exception):
    """A bad action. The model is shown the message, and goes on."""


@dataclass(frozen=True)
class _Shape:
    """What every system has: `needs`, which names the indexes and models that it uses under given settings."""

    needs: Callable[[SystemSettings], set[Need]] = field(default=lambda settings: set(), kw_only=True)


@dataclass(frozen=True)
class Retriever(_Shape):
    """A system that finds passages with no language model. One call then answers from those passages."""

    searcher: Callable[[Components], Searcher]


@dataclass(frozen=True)
class Control(_Shape):
    """A system that is handed its passages. It sets a floor or a ceiling for the comparison, and is not compared."""

    passages: Callable[[Components], Callable[[Query], list[Passage]]]
    has_tools: bool = False
    """Whether it gets the tools that all agents share."""


@dataclass(frozen=True)
class Agent(_Shape):
    """A system that runs on the shared agent loop, with its own tools beside the shared ones."""

    tools: Callable[[Components], list[Tool]]
    briefing: Callable[[Components, Query, int], str] = lambda components, query, tokens: ""
    """Returns the text that the agent sees before the question, on every turn. It should fit the given tokens."""
    starts_with_passages: bool = False
    """Whether one of its tools has `first_passages`, so that the config's `reading` applies to the agent."""


@dataclass(frozen=True)
class Troop(Agent):
    """A system that runs several such agents at once, each on a part of the question."""


@dataclass(frozen=True)
class Router(_Shape):
    """A system that hands each question to one of several systems."""

    routes: Mapping[str, "System"]
    choose: Callable[[Attempt, Chat], str]


@dataclass(frozen=True)
class External(_Shape):
    """A system that answers in its own way on our model, as somebody else's program does. It runs only if asked for."""

    answerer: Callable[[Components, Chat], Callable[[Attempt], str]]


System = Retriever | Control | Agent | Router | External
