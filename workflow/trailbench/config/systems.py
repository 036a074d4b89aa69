"""Settings of searching and of the agent loop, and the slice of them that one system gets."""

from typing import Literal

from pydantic import Field, PositiveInt

from trailbench.config.roles import EmbeddingModel, RerankerModel
from trailbench.config.strict import Strict


class ChunkSettings(Strict):
    """How pages are cut into chunks for searching."""

    tokens: int = Field(default=512, ge=64)
    overlap: float = Field(default=0.15, ge=0, le=0.5)


class SearchSettings(Strict):
    """How many passages a search returns, and how it ranks them."""

    top_k: PositiveInt = 8
    rerank_pool: PositiveInt = 30
    prefer_tables: bool = False


PageForm = Literal["text", "images", "both"]


class ReadingSettings(Strict):
    """How much retrieved text the answering model is given."""

    tokens: int = Field(default=4000, ge=100)
    passages: PositiveInt | None = None
    pages: PageForm | None = None


class AgentSettings(Strict):
    """The limits of the agent loop, and the search that an agent uses."""

    steps: PositiveInt = 14
    observation_tokens: int = Field(default=4000, ge=100)
    search: Literal["hybrid", "dense", "bm25"] = "hybrid"


class TreeSettings(Strict):
    """How much of a document's tree the model is shown in each turn."""

    structure: Literal["branches", "whole"] = "branches"


LocateMode = Literal["flat", "weighted", "fused"]


class ForestSettings(Strict):
    """How a forest's passports are ranked for a query."""

    locate: LocateMode = "weighted"


class SystemSettings(Strict):
    """The settings that one system is given.

    What the system does not need is left at its default, so that changing it does not rerun that system.
    """

    search: SearchSettings = SearchSettings()
    reading: ReadingSettings = ReadingSettings()
    agent: AgentSettings = AgentSettings()
    tree: TreeSettings = TreeSettings()
    forest: ForestSettings = ForestSettings()
    embedding: EmbeddingModel | None = None
    reranker: RerankerModel | None = None
    use: str | None = None
    """The system that a variant runs."""
    variant_folders: dict[str, str] = Field(default_factory=dict)
    """The folder of each index that a variant cannot share with the study."""
    prompt: str | None = None
    citations: bool = False
    pages: PageForm = "text"
    """How its model is shown pages."""
