"""All settings of a run. docs/configuration.md describes each key, and a test keeps the two in step."""

import re
from collections import Counter
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from trailbench.config.corpora import Corpus, UserPath
from trailbench.config.roles import ChatModel, Roles, VllmSettings
from trailbench.config.scorers import ScorerEntry
from trailbench.config.strict import Strict, suggest
from trailbench.config.systems import (
    AgentSettings,
    ChunkSettings,
    ForestSettings,
    PageForm,
    ReadingSettings,
    SearchSettings,
    TreeSettings,
)
from trailbench.config.variants import SECTIONS, Variant
from trailbench.experiments.calibration.settings import CalibrationSettings
from trailbench.experiments.synthesis.settings import SynthesisSettings
from trailbench.experiments.trails.settings import TrailSettings
from trailbench.records.documents import Extractor

Claim = Literal["similar_documents", "these_documents"]


class Settings(Strict):
    """The validated config of a run."""

    preset: Literal["cpu", "gpu", "api"]
    evaluate: list[str] = Field(min_length=1)
    corpora: dict[str, Corpus]
    systems: list[str] = Field(min_length=1)
    variants: dict[str, Variant] = Field(default_factory=dict)
    scorers: list[ScorerEntry] | None = None
    repeats: int = Field(default=1, ge=1, le=100)
    baseline: str | None = None
    margin: float = Field(default=0.05, ge=0, lt=1)
    claim: Claim | None = None
    sample: PositiveInt | None = None
    seed: int = 0
    extractor: Extractor = "pypdfium2"
    chunks: ChunkSettings = ChunkSettings()
    search: SearchSettings = SearchSettings()
    reading: ReadingSettings = ReadingSettings()
    agent: AgentSettings = AgentSettings()
    tree: TreeSettings = TreeSettings()
    forest: ForestSettings = ForestSettings()
    prompt: str | None = Field(default=None, min_length=1)
    citations: bool = True
    summaries: Literal["extractive", "model"] = "extractive"
    experiments: list[str] = Field(default_factory=list)
    trails: TrailSettings = TrailSettings()
    calibration: CalibrationSettings = CalibrationSettings()
    synthesis: SynthesisSettings = SynthesisSettings()
    reviews: UserPath = Path("reviews.jsonl")
    report_pages: int = Field(default=2000, ge=0)
    criteria: UserPath | None = None
    judging: Literal["model", "overlap"] = "model"
    tolerance: float = Field(default=0.01, ge=0, lt=1)
    timed_alone: NonNegativeInt | None = None
    budget_usd: NonNegativeFloat | None = None
    machine_usd_per_hour: NonNegativeFloat = 0.10
    cache: UserPath
    models: Roles
    vllm: VllmSettings = VllmSettings()

    def of(self, system: str) -> Self:
        """Return the settings of one system: the study's, with any of that entry's own laid over them."""
        variant = self.variants.get(system, Variant())
        own = {key: getattr(variant, key) for key in SECTIONS if getattr(variant, key)}
        return self.model_copy(update=own)

    @property
    def own_systems(self) -> list[str]:
        """The systems that the team runs itself."""
        return [name for name in self.systems if name in self.variants and not self.variants[name].use]

    @property
    def pages(self) -> PageForm:
        """How the answer model is shown pages. By default, one with vision gets both their text and their images."""
        return self.reading.pages or ("both" if self.models.answer.vision else "text")

    @property
    def summariser(self) -> ChatModel | None:
        """The model that writes summaries, or None where they are extracts."""
        return self.models.index if self.summaries == "model" else None

    @property
    def judge(self) -> ChatModel | None:
        """The model that grades what the rules leave open, or None where the overlap of words does."""
        return self.models.judge if self.judging == "model" else None

    @property
    def writer(self) -> ChatModel:
        """The model that writes and solves synthetic questions. A reader cannot, so the `index` model stands in."""
        return self.models.index if self.models.answer.is_reader else self.models.answer

    @property
    def synthesized(self) -> list[str]:
        """The evaluated corpora whose questions trailbench is to write."""
        return [name for name in self.evaluate if getattr(self.corpora[name], "synthesized", False)]

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in self.corpora:
            is_plain = re.fullmatch(r"\w([\w .-]*\w)?", name)
            is_taken = name.lower() == "tables" or name.endswith((".md", ".html", ".svg"))
            if is_taken or not is_plain:
                raise ValueError(f"corpora: `{name}` cannot name a folder of results/; use letters, digits, - and _")
        for name in self.evaluate:
            if name not in self.corpora:
                raise ValueError(f"evaluate: no corpus is named `{name}`. {suggest(name, self.corpora)}")
        for key in ("evaluate", "systems", "scorers", "experiments"):
            names = [str(entry) for entry in getattr(self, key) or []]
            repeated = [name for name, count in Counter(names).items() if count > 1]
            if repeated:
                raise ValueError(f"{key}: `{repeated[0]}` is listed twice")
        if self.baseline not in (None, *self.systems):
            raise ValueError(
                f"baseline: `{self.baseline}` is not in `systems`. {suggest(str(self.baseline), self.systems)}"
            )
        if self.extractor == "pypdf" and any(self.corpora[name].text == "structured" for name in self.evaluate):
            raise ValueError("`text: structured` needs the positions of words, which only `extractor: pypdfium2` gives")
        return self
