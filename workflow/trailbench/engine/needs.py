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
from trailbench.systems.base.system import Agent, Control, External, Retriever, Router, System

_NEEDS = (*INDEX_MODULES, "reranker", "gold_pages")


class Needs:
    """One entry of `systems`: what it runs, and the indexes, models and settings that this takes."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._study = settings
        self.is_own = name in settings.own_systems
        self.variant = settings.variants.get(name, Variant(use=name))
        if self.variant.use != name and name in system_names():
            raise TrailbenchError(f"systems: `{name}` is one of trailbench's. Give your entry another `name`.")
        self.system = load_system(self.variant.use) if self.variant.use else External(_only_in_a_study)
        self.config = settings.of(name)
        """The run's settings, with a variant's own laid over them."""
        self.names = _stated_needs(name, self.system, self.config)
        """The indexes that it names, and perhaps `reranker` or `gold_pages`."""

        self.retrieves = isinstance(self.system, Retriever)
        self.is_control = isinstance(self.system, Control)
        if isinstance(self.system, Control):
            self.has_tools = self.system.has_tools and not self.config.models.answer.is_reader
        else:
            self.has_tools = isinstance(self.system, Agent | Router)

    def check_model(self, name: str) -> None:
        """Refuse a reader as the answer model of a system that needs more than a short answer from it."""
        model = self.config.models.answer
        if not self.is_own and self.config.pages != "text":
            if not model.vision:
                raise TrailbenchError(
                    f"systems: `{name}` is to show pages as images, so its model needs `vision: true`."
                )
            if self.retrieves and self.config.reading.tokens < model.image_tokens:
                raise TrailbenchError(
                    f"systems: `{name}` has no room for an image: reading.tokens is {self.config.reading.tokens}, and "
                    f"the model's image_tokens is {model.image_tokens}."
                )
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
        """Return its indexes. `tables` says whether the corpus has any, which every agent can then query."""
        names = sorted(self.names & INDEX_MODULES.keys())
        if tables and self.has_tools:
            names.append("tables")
        return with_sources(names)

    @cached_property
    def variant_folders(self) -> dict[str, str]:
        """The folder of each index that it builds with other settings than the study's."""
        folders = {}
        for index in self.indexes():
            folder = settings_hash(index, self.config)
            if folder != settings_hash(index, self._study):
                folders[index.name] = folder
        return folders

    @property
    def modules(self) -> list[str]:
        """The module that holds its code. A file of answers has none."""
        module_of_function = (self.variant.call or "").replace(":", ".").rpartition(".")[0]
        name = self.variant.use or module_of_function
        return [system_module(name)] if name else []

    def files(self, files: CorpusFiles) -> CorpusFiles:
        """Return a corpus's paths as this system sees them, with any indexes of its own."""
        return replace(files, variant_folders=self.variant_folders)

    def inputs(self, files: CorpusFiles, tables: bool) -> list[Path]:
        """Return the files that must exist before it can search."""
        indexes = self.indexes(tables)
        paths = [files.manifest, *files_of(indexes, self.files(files))]
        paths += [environment_marker(self.config.cache, index.environment) for index in indexes if index.environment]
        if "gold_pages" in self.names:
            paths.append(files.gold_pages)
        return paths

    @property
    def settings(self) -> SystemSettings:
        """The settings that it uses. The others keep their defaults, so that a change to them does not rerun it."""
        config = self.config
        system = self.system
        used: dict[str, object] = {
            "use": self.variant.use,
            "variant_folders": self.variant_folders,
            "prompt": config.prompt,
            "citations": config.citations,
            "pages": "text" if isinstance(system, External) else config.pages,
        }
        if self.has_tools or isinstance(system, External):
            used["agent"] = config.agent
        if isinstance(system, Retriever | Router) or (isinstance(system, Agent) and system.starts_with_passages):
            used["reading"] = config.reading
        if self.retrieves or self.names & {"bm25", "vectors"}:
            used["search"] = config.search
        if "trees" in self.names and not self.retrieves:
            used["tree"] = config.tree
        if "forest" in self.names:
            used["forest"] = config.forest
        if any("embedding" in index.roles(config) for index in self.indexes()):
            used["embedding"] = config.models.embedding
        if "reranker" in self.names:
            used["reranker"] = config.models.reranker
        return SystemSettings.model_validate(used)

    @property
    def search_models(self) -> list[Model]:
        """The embedder and the reranker, where it uses them."""
        settings = self.settings
        return [model for model in (settings.embedding, settings.reranker) if model]


def role_name(settings: Settings, role: str, model: Model) -> str:
    """Name a model by its role. A variant's own goes by the first system that has it, as in `answer of large`."""
    if getattr(settings.models, role) == model:
        return role
    system = next(name for name in settings.systems if getattr(settings.of(name).models, role) == model)
    return f"{role} of {system}"


def runtime_for(settings: Settings, models: Sequence[Model] | None = None) -> Runtime:
    """Return the runtime settings that these models use, so that a change to others reruns nothing."""
    uses_budget = models is None or any(is_billed(model) for model in models)
    uses_vllm = models is None or any(model.backend == "vllm" for model in models)
    return Runtime(
        cache=str(settings.cache),
        budget_usd=settings.budget_usd if uses_budget else None,
        vllm=settings.vllm if uses_vllm else VllmSettings(),
    )


def check_price(settings: Settings, config_key: str, model: Model) -> None:
    """Refuse a budget that could not be kept, because a billed model's price is not known."""
    if settings.budget_usd is not None and token_price(model) is None and not runs_here(model):
        raise TrailbenchError(
            f"budget_usd cannot be kept, since the price of {model.name} is not known. "
            f"Give {config_key} a `price: {{input: ..., output: ...}}`, in dollars per million tokens."
        )


def _stated_needs(name: str, system: System, settings: Settings) -> set[str]:
    """Return what a system says that it needs. A user's may have said it wrongly."""
    if callable(system.needs):
        names = system.needs(SystemSettings(agent=settings.agent, forest=settings.forest))
        if isinstance(names, set | frozenset) and names <= set(_NEEDS):
            return names
    raise TrailbenchError(
        f"systems: the `needs` of `{name}` must be a function of the settings that gives a set of these: "
        f"{', '.join(_NEEDS)}."
    )


def _only_in_a_study(*_: object) -> NoReturn:
    raise TrailbenchError("A system of your own that is given by `answers`, `call` or `url` runs only in a study.")
