"""The plan of a run: what there is to do, and each job's inputs and slice of the settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from trailbench.config.corpora import BuiltinCorpus
from trailbench.config.criteria import read_criteria
from trailbench.config.loading import load_settings
from trailbench.config.roles import Model, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.datasets.contents import list_contents
from trailbench.datasets.question_sets import load_questions
from trailbench.engine.indexes import index_named, with_sources
from trailbench.engine.needs import Needs, check_price, runtime_for
from trailbench.engine.store import Origin, Store
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import included
from trailbench.indexes.index import Index
from trailbench.layout import ADMITTED, CorpusFiles
from trailbench.models.billing.prices import is_billed
from trailbench.storage import digest


class Plan:
    """Making one checks the settings, the documents' folders and the questions, before any work."""

    def __init__(self, *config: Mapping[str, Any]) -> None:
        self._config, self.settings = list(map(dict, config)), (settings := load_settings(*config))
        self.needs = {name: Needs(name, settings) for name in settings.systems}
        self.systems = {name: needs.system for name, needs in self.needs.items()}
        self.retrievers = [name for name, needs in self.needs.items() if needs.retrieves]
        self.corpora = {name: settings.corpora[name] for name in settings.evaluate}
        self.builtin = {name: corpus for name, corpus in self.corpora.items() if isinstance(corpus, BuiltinCorpus)}
        self.contents = {name: list_contents(name, corpus, settings.cache) for name, corpus in self.corpora.items()}
        self.questions = {
            name: load_questions(name, corpus, settings.cache)
            for name, corpus in self.corpora.items()
            if name not in (*self.builtin, *settings.synthesized)
        }
        self.criteria = read_criteria(settings.criteria)
        self.experiments = included(settings)
        self.runtime = runtime_for(settings)
        self._check()

    @property
    def rationed(self) -> bool:
        """Whether questions must be admitted under a cap before the systems' own jobs run."""
        models = [self.settings.models.judge, *(m for system in self.systems for m in self.answering_models(system))]
        return self.settings.budget_usd is not None and any(map(is_billed, models))

    def store(self, corpus: str) -> Store:
        """The corpus's results, for the engine, under this run's settings."""
        return Store(CorpusFiles(corpus).root.absolute(), Origin(corpus, self._config, in_study=True))

    def runtime_for(self, models: Sequence[Model]) -> Runtime:
        return runtime_for(self.settings, models)

    def used_indexes(self) -> list[Index[Any]]:
        return with_sources(index.name for needs in self.needs.values() for index in needs.indexes())

    def roles(self) -> dict[str, Model]:
        """The roles that the main comparison uses."""
        models, indexes = self.settings.models, self.used_indexes()
        # The report compares ways of locating, and one of them embeds.
        indexes += [index_named("passports")] * (index_named("forest") in indexes)
        used = {"answer", "judge", *(role for index in indexes for role in index.roles(self.settings))}
        used |= {"reranker" for needs in self.needs.values() if "reranker" in needs.names}
        return {
            role: getattr(models, role)
            for role in ("answer", "judge", "index", "embedding", "reranker")
            if role in used
        }

    def answer_settings(self, system: str) -> SystemSettings:
        """A retriever has done its searching by the time it answers."""
        return SystemSettings() if system in self.retrievers else self.needs[system].settings

    def answering_models(self, system: str) -> list[Model]:
        return [self.settings.models.answer, *([] if system in self.retrievers else self.needs[system].search_models)]

    def question_sources(self, corpus: str) -> list[Path]:
        """Those that a rule writes."""
        if corpus in self.builtin:
            return [CorpusFiles(corpus).generated / "questions.jsonl"]
        return [CorpusFiles(corpus).accepted_questions] * (corpus in self.settings.synthesized)

    def search_inputs(self, corpus: str, system: str) -> list[Path]:
        files = CorpusFiles(corpus)
        return [files.queries, *Needs(system, self.settings).inputs(files, self.has_tables(corpus))]

    def has_tables(self, corpus: str) -> bool:
        return self.contents[corpus].has_tables or self.corpora[corpus].text == "structured"

    def answer_inputs(self, corpus: str, system: str) -> list[Path]:
        files = CorpusFiles(corpus)
        if system in self.retrievers:
            return [files.manifest, files.queries, files.retrieval(system)]
        return self.search_inputs(corpus, system)

    def admission(self) -> list[Path]:
        return [ADMITTED] if self.rationed else []

    def each(self, stage: str, systems: list[str] | None = None) -> list[Path]:
        """The files of `retrieval`, `answers` or `judgments`, for every corpus."""
        systems = list(self.systems) if systems is None else systems
        return [getattr(CorpusFiles(corpus), stage)(system) for corpus in self.corpora for system in systems]

    def index_reports(self) -> list[Path]:
        """What the tables read of the indexes."""
        indexes, corpora = self.used_indexes(), list(map(CorpusFiles, self.corpora))
        forests = [
            path for files in corpora if index_named("forest") in indexes for path in (files.census, files.locating)
        ]
        return [*(files.index(index.name) for files in corpora for index in indexes if index.reported), *forests]

    def listing_digest(self, corpus: str) -> str:
        return digest(self.contents[corpus])

    def questions_digest(self, corpus: str) -> str:
        return digest(self.questions.get(corpus))

    def _check(self) -> None:
        settings, models = self.settings, self.settings.models
        for role, model in self.roles().items():
            check_price(settings, f"models.{role}", model)
        for experiment in self.experiments:
            experiment.check(settings)
            for model in experiment.models(settings):
                check_price(settings, f"its role, or its place in `{experiment.name}`,", model)
        if "pageindex" in self.systems and "transformers" in (models.answer.backend, models.index.backend):
            raise TrailbenchError(
                "The pageindex system makes native tool calls, which the transformers backend does not serve. "
                "Give models.answer and models.index the backend vllm or endpoint."
            )
