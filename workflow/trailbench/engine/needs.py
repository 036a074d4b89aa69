"""What a system needs under a run's settings: indexes, models, and its own slice of those settings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from trailbench.config.roles import Model, Runtime, VllmSettings
from trailbench.config.settings import Settings
from trailbench.config.systems import SystemSettings
from trailbench.config.variants import Variant
from trailbench.engine.indexes import INDEX_MODULES, files_of, settings_hash, with_sources
from trailbench.errors import TrailbenchError
from trailbench.indexes.index import Index
from trailbench.layout import CorpusFiles
from trailbench.models.billing.prices import is_billed, runs_here, token_price
from trailbench.models.environments import environment_marker
from trailbench.systems.base.registry import load_system, system_module, system_names
from trailbench.systems.base.system import Agent, Control, External, Retriever, Router

_NEEDS = (*INDEX_MODULES, "reranker", "gold_pages")


class Needs:
    def __init__(self, name: str, settings: Settings) -> None:
        self._study, self.is_own = settings, name in settings.own_systems
        self.variant = variant = settings.variants.get(name, Variant(use=name))
        if variant.use != name and name in system_names():
            raise TrailbenchError(f"systems: `{name}` is one of trailbench's. Give your entry another `name`.")
        self.system = load_system(variant.use) if variant.use else External(_only_in_a_study)
        self.config = settings = settings.of(name)
        """The run's settings, with a variant's own laid over them."""
        stated = self.system.needs
        self.names = stated(SystemSettings(agent=settings.agent, forest=settings.forest)) if callable(stated) else set()
        if not (callable(stated) and isinstance(self.names, set | frozenset) and self.names <= set(_NEEDS)):
            raise TrailbenchError(
                f"systems: the `needs` of `{name}` must be a function of the settings that gives a set of these: "
                f"{', '.join(_NEEDS)}."
            )
        self.retrieves, self.is_control = isinstance(self.system, Retriever), isinstance(self.system, Control)
        self.has_tools = isinstance(system := self.system, Agent | Router) or (
            isinstance(system, Control) and system.has_tools and not settings.models.answer.is_reader
        )

    def check_model(self, name: str) -> None:
        """Refuse a reader as the answer model of a system that needs more than a short answer from it."""
        model = self.config.models.answer
        if self.is_own or not model.is_reader:
            return
        if self.has_tools or "pageindex" in self.names:
            raise TrailbenchError(
                f"systems: `{name}` is an agent, and the reader {model.name} cannot call tools. "
                "Name a chat model as models.answer, or leave the system out."
            )
        if self.config.prompt:
            raise TrailbenchError(f"The reader {model.name} cannot follow a `prompt`. Name a chat model, or remove it.")

    def indexes(self, tables: bool = False) -> list[Index[Any]]:
        """`tables` says whether the corpus has any, which every agent can then query."""
        queries = tables and self.has_tools
        return with_sources([*sorted(self.names & INDEX_MODULES.keys()), *["tables"] * queries])

    @cached_property
    def variant_folders(self) -> dict[str, str]:
        own = {index: settings_hash(index, self.config) for index in self.indexes()}
        return {index.name: key for index, key in own.items() if key != settings_hash(index, self._study)}

    @property
    def modules(self) -> list[str]:
        """Where its code is."""
        name = self.variant.use or (self.variant.call or "").replace(":", ".").rpartition(".")[0]
        return [system_module(name)] if name else []

    def files(self, files: CorpusFiles) -> CorpusFiles:
        return replace(files, variant_folders=self.variant_folders)

    def inputs(self, files: CorpusFiles, tables: bool) -> list[Path]:
        files, indexes = self.files(files), self.indexes(tables)
        environments = [environment_marker(self.config.cache, each.environment) for each in indexes if each.environment]
        gold = [files.gold_pages] * ("gold_pages" in self.names)
        return [files.manifest, *files_of(indexes, files), *environments, *gold]

    @property
    def settings(self) -> SystemSettings:
        """What it does not use is left at its default."""
        settings, names = self.config, self.names
        embeds = any("embedding" in index.roles(settings) for index in self.indexes())
        reads = isinstance(self.system, Retriever | Router) or (
            isinstance(self.system, Agent) and self.system.starts_with_passages
        )
        used = {
            "agent": (self.has_tools or isinstance(self.system, External)) and settings.agent,
            "tree": "trees" in names and not self.retrieves and settings.tree,
            "search": (self.retrieves or names & {"bm25", "vectors"}) and settings.search,
            "reading": reads and settings.reading,
            "forest": "forest" in names and settings.forest,
            "embedding": embeds and settings.models.embedding,
            "reranker": "reranker" in names and settings.models.reranker,
            "use": self.variant.use,
            "variant_folders": self.variant_folders,
            "prompt": settings.prompt,
            "citations": settings.citations,
        }
        return SystemSettings.model_validate({key: value for key, value in used.items() if value})

    @property
    def search_models(self) -> list[Model]:
        settings = self.settings
        return [model for model in (settings.embedding, settings.reranker) if model]


def role_name(settings: Settings, role: str, model: Model) -> str:
    """A variant's own model goes by the first system that has it."""
    if getattr(settings.models, role) == model:
        return role
    return f"{role} of {next(name for name in settings.systems if getattr(settings.of(name).models, role) == model)}"


def _only_in_a_study(*_: object) -> NoReturn:
    raise TrailbenchError("A system of your own that is given by `answers` or `call` runs only in a study.")


def runtime_for(settings: Settings, models: Sequence[Model] | None = None) -> Runtime:
    """Without the settings that these models make no use of."""
    billed, served = (models is None or any(map(test, models)) for test in (is_billed, lambda m: m.backend == "vllm"))
    return Runtime(
        cache=str(settings.cache),
        budget_usd=settings.budget_usd if billed else None,
        vllm=settings.vllm if served else VllmSettings(),
    )


def check_price(settings: Settings, place: str, model: Model) -> None:
    if settings.budget_usd is not None and token_price(model) is None and not runs_here(model):
        raise TrailbenchError(
            f"budget_usd cannot be kept, since the price of {model.name} is not known. "
            f"Give {place} a `price: {{input: ..., output: ...}}`, in dollars per million tokens."
        )
