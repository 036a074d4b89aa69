"""The plan of a run: what there is to do, and each job's inputs and slice of the settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from trailbench.config.corpora import BuiltinCorpus
from trailbench.config.criteria import read_criteria
from trailbench.config.loading import load_settings
from trailbench.config.roles import Model, Runtime
from trailbench.config.settings import Settings
from trailbench.config.systems import SystemSettings
from trailbench.config.variants import OWN_ROLES, Variant
from trailbench.datasets.contents import list_contents
from trailbench.datasets.own_answers import answer_rows
from trailbench.datasets.question_sets import given_questions
from trailbench.engine.indexes import INDEX_MODULES, index_named, with_sources
from trailbench.engine.needs import Needs, check_price, role_name, runtime_for
from trailbench.engine.store import Origin, Store
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import included
from trailbench.indexes.index import Index
from trailbench.layout import ADMITTED, CorpusFiles
from trailbench.models.billing.prices import is_billed
from trailbench.pipeline.answer_jobs import AnswerJob
from trailbench.storage import digest
from trailbench.systems.base.registry import load_function


class Plan:
    """Making one checks the settings, the documents' folders and the questions, before any work."""

    def __init__(self, *config: Mapping[str, Any]) -> None:
        self._config, self.settings = list(map(dict, config)), (settings := load_settings(*config))
        self.needs = {name: Needs(name, settings) for name in settings.systems}
        self.systems = {name: needs.system for name, needs in self.needs.items()}
        self.retrievers = [name for name, needs in self.needs.items() if needs.retrieves]
        self.asked = [name for name, needs in self.needs.items() if not needs.is_own]
        """The systems that trailbench runs."""
        self.variant_folders = [{}, *(needs.variant_folders for needs in self.needs.values() if needs.variant_folders)]
        self.corpora = {name: settings.corpora[name] for name in settings.evaluate}
        self.builtin = {name: corpus for name, corpus in self.corpora.items() if isinstance(corpus, BuiltinCorpus)}
        self.contents = {name: list_contents(name, corpus, settings.cache) for name, corpus in self.corpora.items()}
        self.questions = {
            name: given_questions(name, corpus, settings.cache)
            for name, corpus in self.corpora.items()
            if name not in self.builtin
        }
        self.criteria = read_criteria(settings.criteria)
        self.experiments = included(settings)
        self.runtime = runtime_for(settings)
        self._check()

    @property
    def rationed(self) -> bool:
        """Whether questions must be admitted under a cap before the systems' own jobs run."""
        return self.settings.budget_usd is not None and any(map(is_billed, self.question_models()))

    def question_models(self) -> list[Model]:
        """Return the models that asking and judging a question may call."""
        answering = [model for system in self.asked for model in self.answering_models(system)]
        return [*self.judge_models(), *answering]

    def judge_models(self) -> list[Model]:
        """Return the judge's model, or nothing where no model judges."""
        return [self.settings.judge] if self.settings.judge else []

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
        used = {"answer", *(role for index in indexes for role in index.roles(self.settings))}
        if self.settings.judge:
            used.add("judge")
        used |= {"reranker" for needs in self.needs.values() if "reranker" in needs.names}
        roles: dict[str, Model] = {
            role: getattr(models, role)
            for role in ("answer", "judge", "index", "embedding", "reranker")
            if role in used
        }
        for system in self.asked:
            own = {"answer": self.needs[system].config.models.answer, **dict(self.needs[system].settings)}
            for role in (role for role in OWN_ROLES if own[role]):
                roles[role_name(self.settings, role, own[role])] = own[role]
        return roles

    def by_model(self) -> list[list[str]]:
        """The systems that share each answer model."""
        models = {system: self.needs[system].config.models.answer for system in self.asked}
        groups = ([other for other in models if models[other] == model] for model in models.values())
        return list({group[0]: group for group in groups}.values())

    def index_jobs(self) -> list[tuple[Index[Any], Settings, dict[str, str]]]:
        """Every index with the study's settings, and then each that a variant needs with its own."""
        jobs = {(name, ""): (index_named(name), self.settings, dict[str, str]()) for name in INDEX_MODULES}
        for needs in self.needs.values():
            for name, key in needs.variant_folders.items():
                mine = {each.name for each in with_sources([name])}
                variant_folders = {index: place for index, place in needs.variant_folders.items() if index in mine}
                jobs.setdefault((name, key), (index_named(name), needs.config, variant_folders))
        return list(jobs.values())

    def answer_job(self, corpus: str, system: str) -> AnswerJob:
        settings, needs = self.settings, self.needs[system]
        return AnswerJob(
            corpus=corpus,
            system=system,
            settings=self.answer_settings(system),
            model=needs.config.models.answer,
            runtime=self.runtime_for(self.answering_models(system)),
            sample=settings.sample,
            seed=settings.seed,
            timed_alone=settings.timed_alone,
            rationed=self.rationed,
            one_call=needs.retrieves or needs.is_control,
        )

    def answer_settings(self, system: str) -> SystemSettings:
        """A retriever has done its searching by the time it answers."""
        settings = self.needs[system].settings
        for_reading = settings.model_dump(include={"use", "prompt", "citations"})
        return SystemSettings(**for_reading) if system in self.retrievers else settings

    def answering_models(self, system: str) -> list[Model]:
        needs = self.needs[system]
        return [needs.config.models.answer, *([] if needs.retrieves else needs.search_models)]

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
            path
            for files in corpora
            if index_named("forest") in indexes
            for path in (files.forest_stats, files.locating)
        ]
        records = (
            needs.files(files).index(index.name)
            for files in corpora
            for needs in self.needs.values()
            for index in needs.indexes()
            if index.reported
        )
        return [*dict.fromkeys(records), *forests]

    def listing_digest(self, corpus: str) -> str:
        return digest(self.contents[corpus])

    def questions_digest(self, corpus: str) -> str:
        return digest(self.questions.get(corpus))

    def _check(self) -> None:
        settings, models = self.settings, self.settings.models
        for role, model in self.roles().items():
            check_price(settings, f"models.{role}", model)
        for name, needs in self.needs.items():
            needs.check_model(name)
        for experiment in self.experiments:
            experiment.check(settings)
            for model in experiment.models(settings):
                check_price(settings, f"its role, or its place in `{experiment.name}`,", model)
        for name in settings.own_systems:
            self._check_own(settings.variants[name])
        answering = [needs.config.models.answer for needs in self.needs.values() if "pageindex" in needs.names]
        if answering and any(model.backend == "transformers" for model in (*answering, models.index)):
            raise TrailbenchError(
                "The pageindex system makes native tool calls, which the transformers backend does not serve. "
                "Give models.answer and models.index the backend vllm or endpoint."
            )

    def _check_own(self, source: Variant) -> None:
        if not source.answers:
            load_function(source.call or "")
            return
        answer_rows(source.answers)
        for corpus, contents in self.contents.items():
            if any(Path(each.path).resolve() == source.answers.resolve() for each in contents.sources):
                raise TrailbenchError(
                    f"{source.answers} is among the documents of {corpus}, where systems would read it. Move it."
                )
