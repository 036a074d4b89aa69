"""The plan of a run: what there is to do, and each job's inputs and slice of the settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from trailbench.config.corpora import BuiltinCorpus
from trailbench.config.criteria import read_criteria
from trailbench.config.loading import load_settings
from trailbench.config.roles import ChatModel, Model, Runtime
from trailbench.config.scorers import ScorerEntry
from trailbench.config.settings import Settings
from trailbench.config.systems import SystemSettings
from trailbench.config.variants import OWN_ROLES
from trailbench.datasets.contents import list_contents
from trailbench.datasets.question_sets import given_questions
from trailbench.engine.indexes import INDEX_MODULES, index_named, with_sources
from trailbench.engine.needs import Needs, role_name, runtime_for
from trailbench.engine.store import Origin, Store
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import included
from trailbench.fingerprint import fingerprint
from trailbench.indexes.index import Index
from trailbench.judging.scorer_registry import CORRECTNESS, load_scorer, other_scorers, scorer_module
from trailbench.layout import CorpusFiles
from trailbench.pipeline.checks import check_experiments, check_own_systems, check_scorers, check_systems
from trailbench.pipeline.runner.jobs import AnswerJob
from trailbench.pipeline.runner.own_systems import OwnJob
from trailbench.pipeline.runner.scoring import ScoringJob
from trailbench.storage import digest, file_digest

# Of a model on this machine. At an endpoint, none go alone unless the config asks for it.
USUALLY_TIMED_ALONE = 3


class IndexJob(NamedTuple):
    """One index, with the settings to build it with, and the folders of any that are a variant's own."""

    kind: Index[Any]
    settings: Settings
    variant_folders: dict[str, str]


class Plan:
    """What a config asks for. Making one checks the settings, the folders and the questions, before any work."""

    def __init__(self, *config: Mapping[str, Any]) -> None:
        settings = load_settings(*config)
        self._config = [dict(layer) for layer in config]
        self.settings = settings
        self.runtime = runtime_for(settings)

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

        self.other_scorers = other_scorers(settings, chain(*self.questions.values()))
        self.scorers: list[ScorerEntry] = [CORRECTNESS, *self.other_scorers]
        self.criteria = read_criteria(settings.criteria)
        self.experiments = included(settings)

        check_systems(settings, self.needs, self.roles())
        check_scorers(settings, self.other_scorers)
        check_experiments(settings, self.experiments)
        check_own_systems(settings, self.contents)

    # Corpora and their indexes.

    def store(self, corpus: str) -> Store:
        """Open a corpus's results for the engine, under this run's settings."""
        return Store(CorpusFiles(corpus).root.absolute(), Origin(corpus, self._config, in_study=True))

    def has_tables(self, corpus: str) -> bool:
        """Say whether a corpus may have tables for agents to query."""
        return self.contents[corpus].has_tables or self.corpora[corpus].text == "structured"

    def listing_digest(self, corpus: str) -> str:
        """Hash the list of a corpus's files, and its table of metadata."""
        metadata = self.corpora[corpus].metadata
        if metadata and not metadata.is_file():
            raise TrailbenchError(f"The metadata of {corpus}, {metadata}, does not exist.")
        return digest([self.contents[corpus], metadata and file_digest(metadata)])

    def describing_models(self, corpus: str) -> list[Model]:
        """Return the model that describes a corpus's figures, in a list that is empty if none does."""
        return [self.settings.models.index] if self.corpora[corpus].figures == "model" else []

    def listing_arguments(self, corpus: str) -> dict[str, object]:
        """Return the arguments of the job that lists a corpus's documents."""
        used = self.describing_models(corpus)
        describer = (used[0], self.runtime_for(used)) if used else None
        return {
            "corpus": corpus,
            "settings": self.corpora[corpus],
            "cache": self.settings.cache,
            "describer": describer,
        }

    def questions_digest(self, corpus: str) -> str:
        """Hash the questions that the user gave for a corpus."""
        return digest(self.questions.get(corpus))

    def question_sources(self, corpus: str) -> list[Path]:
        """Return the question files of a corpus that a rule writes."""
        files = CorpusFiles(corpus)
        if corpus in self.builtin:
            return [files.generated / "questions.jsonl"]
        if corpus in self.settings.synthesized:
            return [files.accepted_questions]
        return []

    def used_indexes(self) -> list[Index[Any]]:
        """Return the indexes that any system needs, each after those that it is built from."""
        return with_sources(index.name for needs in self.needs.values() for index in needs.indexes())

    def index_jobs(self) -> list[IndexJob]:
        """Return every index with the study's settings, and then each that a variant needs with its own."""
        jobs = {(name, ""): IndexJob(index_named(name), self.settings, {}) for name in INDEX_MODULES}
        for needs in self.needs.values():
            for name, folder in needs.variant_folders.items():
                sources = {index.name for index in with_sources([name])}
                folders = {source: own for source, own in needs.variant_folders.items() if source in sources}
                jobs.setdefault((name, folder), IndexJob(index_named(name), needs.config, folders))
        return list(jobs.values())

    def index_reports(self) -> list[Path]:
        """Return the files that the tables read of the indexes."""
        paths: list[Path] = []
        has_forest = index_named("forest") in self.used_indexes()
        for files in map(CorpusFiles, self.corpora):
            for needs in self.needs.values():
                paths += [needs.files(files).index(index.name) for index in needs.indexes() if index.reported]
            if has_forest:
                paths += [files.forest_stats, files.locating]
        return list(dict.fromkeys(paths))

    # Models.

    def runtime_for(self, models: Sequence[Model]) -> Runtime:
        """Return the runtime settings that these models use, so that a change to others reruns nothing."""
        return runtime_for(self.settings, models)

    def roles(self) -> dict[str, Model]:
        """Return the models that the main comparison uses, by role. A variant's own goes by that system's name."""
        indexes = self.used_indexes()
        if index_named("forest") in indexes:
            indexes.append(index_named("passports"))  # the report compares ways of locating, and one of them embeds

        used = {"answer", *self.scoring_models(self.scorers)}
        for index in indexes:
            used.update(index.roles(self.settings))
        if any(map(self.describing_models, self.corpora)):
            used.add("index")
        if any("reranker" in needs.names for needs in self.needs.values()):
            used.add("reranker")
        in_order = ("answer", "judge", "index", "embedding", "reranker", "verifier")
        roles: dict[str, Model] = {role: getattr(self.settings.models, role) for role in in_order if role in used}

        for system in self.asked:
            models = {"answer": self.answer_model(system), **dict(self.needs[system].settings)}
            for role in OWN_ROLES:
                if models[role]:
                    roles[role_name(self.settings, role, models[role])] = models[role]
        return roles

    def answer_model(self, system: str) -> ChatModel:
        """Return the model that answers for a system."""
        return self.needs[system].config.models.answer

    def answering_models(self, system: str) -> list[Model]:
        """Return every model that a system calls while it answers. A retriever has done its searching by then."""
        needs = self.needs[system]
        if needs.retrieves:
            return [self.answer_model(system)]
        return [self.answer_model(system), *needs.search_models]

    def by_model(self) -> list[list[str]]:
        """Return the systems that share each answer model."""
        groups: dict[str, list[str]] = {}
        for system in self.asked:
            groups.setdefault(self.answer_model(system).model_dump_json(), []).append(system)
        return list(groups.values())

    def scoring_models(self, scorers: Sequence[ScorerEntry]) -> dict[str, ChatModel]:
        """Return the models that these scorers call, by role."""
        loaded = [load_scorer(entry) for entry in scorers]
        models = {}
        if self.settings.judge and any(scorer.uses_judge for scorer in loaded):
            models["judge"] = self.settings.judge
        if any(scorer.uses_verifier for scorer in loaded):
            models["verifier"] = self.settings.models.verifier
        return models

    # Asking and scoring.

    def search_inputs(self, corpus: str, system: str) -> list[Path]:
        """Return the files that a system needs to search a corpus. It need not be one of the listed systems."""
        files = CorpusFiles(corpus)
        return [files.queries, *Needs(system, self.settings).inputs(files, self.has_tables(corpus))]

    def answer_inputs(self, corpus: str, system: str) -> list[Path]:
        """Return the files that a system needs to answer."""
        files = CorpusFiles(corpus)
        if system in self.retrievers:
            return [files.manifest, files.queries, files.retrieval(system)]
        return self.search_inputs(corpus, system)

    def code_of(self, system: str) -> str:
        """Hash all the code and prompts that a system's answers depend on."""
        needs = self.needs[system]
        return fingerprint("import_answers" if needs.is_own else "answer_questions", *needs.modules)

    def answer_job(self, system: str) -> AnswerJob:
        """Return what the runner needs to know of one of trailbench's systems."""
        needs = self.needs[system]
        model = self.answer_model(system)
        files = needs.files(CorpusFiles("", Path()))

        if needs.retrieves:
            settings = SystemSettings(
                **needs.settings.model_dump(include={"use", "prompt", "citations", "pages", "reading"})
            )
            inputs = [files.manifest, files.retrieval(system)]
        else:
            settings = needs.settings
            inputs = [files.manifest, *(files.index(index.name) for index in needs.indexes(tables=True))]
        if "gold_pages" in needs.names:
            inputs.append(files.gold_pages)

        timed_alone = self.settings.timed_alone
        if timed_alone is None:
            timed_alone = 0 if model.backend == "endpoint" else USUALLY_TIMED_ALONE
        return AnswerJob(
            system=system,
            settings=settings,
            model=model,
            inputs=[path.as_posix() for path in inputs],
            code=self.code_of(system),
            sample=self.settings.sample,
            seed=self.settings.seed,
            repeats=self.settings.repeats,
            most_calls=1 if needs.retrieves or needs.is_control else needs.config.agent.steps + 1,
            timed_alone=timed_alone,
        )

    def own_job(self, system: str) -> OwnJob:
        """Return what the runner needs to know of a team's own system."""
        settings = self.settings
        source = settings.variants[system]
        return OwnJob(
            system=system,
            source=source,
            code=self.code_of(system),
            sample=settings.sample,
            seed=settings.seed,
            repeats=settings.repeats,
        )

    def scoring_job(self, corpus: str, scorers: Sequence[ScorerEntry]) -> ScoringJob:
        """Return what the runner needs to know to score a corpus's answers with these scorers."""
        return ScoringJob(
            corpus=corpus,
            scorers=list(scorers),
            only_without_gold=self.settings.scorers is None and list(scorers) != [CORRECTNESS],
            models=self.scoring_models(scorers),
            tolerance=self.settings.tolerance,
            language=self.corpora[corpus].language,
        )

    def pooled_with(self, system: str, scorers: Sequence[ScorerEntry]) -> list[str]:
        """Return the other systems whose answers these scorers need, to score those of one system."""
        if any(load_scorer(entry).uses_all_answers for entry in scorers):
            return [other for other in self.systems if other != system]
        return []

    def scoring_arguments(self, corpus: str, system: str, scorers: Sequence[ScorerEntry]) -> dict[str, object]:
        """Return the arguments of a job that scores one system's answers."""
        job = self.scoring_job(corpus, scorers)
        runtime = self.runtime_for(list(job.models.values()))
        return {"system": system, "others": self.pooled_with(system, scorers), "job": job, "runtime": runtime}

    def scorer_modules(self, scorers: Iterable[ScorerEntry]) -> list[str]:
        """Return the modules that hold these scorers' code."""
        return [scorer_module(entry) for entry in scorers]

    def each(self, file: Callable[[CorpusFiles, str], Path], systems: Iterable[str] | None = None) -> list[Path]:
        """Return one kind of file, such as `CorpusFiles.answers`, for every corpus and for these systems or all."""
        names = list(self.systems if systems is None else systems)
        return [file(CorpusFiles(corpus), system) for corpus in self.corpora for system in names]
