"""The plan of a run: what there is to do, and each job's inputs and slice of the settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trailbench.config.corpora import BuiltinCorpus, FolderCorpus
from trailbench.config.criteria import read_criteria
from trailbench.config.loading import load_settings
from trailbench.config.roles import ChatModel, Model, Runtime, VllmSettings
from trailbench.config.settings import Settings
from trailbench.config.systems import SystemSettings
from trailbench.corpus.changes import changed_documents
from trailbench.corpus.contents import list_contents
from trailbench.corpus.question_sets import load_questions
from trailbench.errors import TrailbenchError
from trailbench.layout import ADMITTED, CorpusFiles
from trailbench.models.environments import environment_marker
from trailbench.models.prices import is_billed, runs_here, token_price
from trailbench.pipeline.digests import file_digests
from trailbench.records.documents import Manifest
from trailbench.storage import digest, read_json
from trailbench.systems.kit.registry import load_system
from trailbench.systems.kit.system import INDEXES, Agent, External, Need, Retriever, Router


class Plan:
    """Making one checks the settings, the documents' folders and the questions, before any work."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.systems = {name: load_system(name) for name in settings.systems}
        self.retrievers = [name for name, system in self.systems.items() if isinstance(system, Retriever)]
        self.corpora = {name: settings.corpora[name] for name in settings.evaluate}
        self.builtin = {name: corpus for name, corpus in self.corpora.items() if isinstance(corpus, BuiltinCorpus)}
        self.contents = {name: list_contents(name, corpus, settings.cache) for name, corpus in self.corpora.items()}
        self.synthesized = [
            name for name, each in self.corpora.items() if isinstance(each, FolderCorpus) and each.synthesized
        ]
        self.questions = {
            name: load_questions(name, corpus, settings.cache)
            for name, corpus in self.corpora.items()
            if name not in (*self.builtin, *self.synthesized)
        }
        self.criteria = read_criteria(settings.criteria)
        self.runtime = Runtime(cache=str(settings.cache), budget_usd=settings.budget_usd, vllm=settings.vllm)
        self.check_prices({f"models.{role}": model for role, model in self.roles().items()})
        self._check_backends()

    @classmethod
    def of(cls, *overrides: Mapping[str, Any]) -> "Plan":
        return cls(load_settings(*overrides))

    @property
    def rationed(self) -> bool:
        """Whether questions must be admitted under a cap before the systems' own jobs run."""
        models = [self.settings.models.judge, *(m for system in self.systems for m in self.answering_models(system))]
        return self.settings.budget_usd is not None and any(map(is_billed, models))

    def runtime_for(self, models: list[Model]) -> Runtime:
        """Without the settings that these models make no use of."""
        return Runtime(
            cache=self.runtime.cache,
            budget_usd=self.runtime.budget_usd if any(map(is_billed, models)) else None,
            vllm=self.runtime.vllm if any(model.backend == "vllm" for model in models) else VllmSettings(),
        )

    def needs(self, system: str) -> set[Need]:
        return load_system(system).needs(SystemSettings(agent=self.settings.agent, forest=self.settings.forest))

    def roles(self) -> dict[str, Model]:
        """The roles that this run uses."""
        models, needs = self.settings.models, set().union(*map(self.needs, self.systems))
        roles: dict[str, Model] = {"answer": models.answer, "judge": models.judge}
        if "pageindex" in needs or (needs & {"trees", "forest"} and self.settings.summaries == "model"):
            roles["index"] = models.index
        if needs & {"vectors", "forest"}:  # the report compares ways of locating, and one of them embeds
            roles["embedding"] = models.embedding
        if "reranker" in needs:
            roles["reranker"] = models.reranker
        return roles

    def search_settings(self, system: str) -> SystemSettings:
        settings, needs = self.settings, self.needs(system)
        used: dict[str, Any] = {}
        if isinstance(load_system(system), Agent | Router | External):
            used["agent"] = settings.agent
        retrieves = isinstance(load_system(system), Retriever)
        if "trees" in needs and not retrieves:
            used["tree"] = settings.tree
        if retrieves or needs & {"bm25", "vectors"}:
            used["search"] = settings.search
        if "forest" in needs:
            used["forest"] = settings.forest
        if needs & {"vectors", "passports"}:
            used["embedding"] = settings.models.embedding
        if "reranker" in needs:
            used["reranker"] = settings.models.reranker
        return SystemSettings(**used)

    def answer_settings(self, system: str) -> SystemSettings:
        """A retriever has done its searching by the time it answers."""
        return SystemSettings() if system in self.retrievers else self.search_settings(system)

    def search_models(self, system: str) -> list[Model]:
        settings = self.search_settings(system)
        return [model for model in (settings.embedding, settings.reranker) if model]

    def answering_models(self, system: str) -> list[Model]:
        return [self.settings.models.answer, *([] if system in self.retrievers else self.search_models(system))]

    def question_sources(self, corpus: str) -> list[Path]:
        """Those that a rule writes."""
        files = CorpusFiles(corpus)
        return [files.generated / "questions.jsonl"] * (corpus in self.builtin) + [files.candidates] * (
            corpus in self.synthesized
        )

    def search_inputs(self, corpus: str, system: str) -> list[Path]:
        files = CorpusFiles(corpus)
        by_need: dict[Need, list[Path]] = {
            "bm25": [files.chunks, files.index("bm25")],
            "vectors": [files.chunks, files.vectors, files.index("vectors")],
            "trees": [files.index("trees")],
            "forest": [files.forest, files.index("forest")],
            "passports": [files.passport_vectors, files.index("passports")],
            "reranker": [],
            "pageindex": [files.index("pageindex"), environment_marker(self.settings.cache, "pageindex")],
            "gold_pages": [files.gold_pages],
        }
        needed = sorted({path for need in self.needs(system) for path in by_need[need]})
        queries_tables = isinstance(load_system(system), Agent | Router) and self.has_tables(corpus)
        return [files.manifest, files.queries, *needed, *[files.database] * queries_tables]

    def has_tables(self, corpus: str) -> bool:
        return self.contents[corpus].has_tables or self.corpora[corpus].text == "structured"

    def forest_reports(self) -> list[Path]:
        if not any("forest" in self.needs(system) for system in self.systems):
            return []
        return [
            path
            for files in map(CorpusFiles, self.corpora)
            for path in (files.census, files.locating, files.index("trees"))
        ]

    def index_model(self) -> ChatModel | None:
        return self.settings.models.index if self.settings.summaries == "model" else None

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

    def indexes(self) -> list[Path]:
        names = sorted({need for system in self.systems for need in self.needs(system)} & INDEXES)
        return [CorpusFiles(corpus).index(name) for corpus in self.corpora for name in names]

    def changed_documents(self, corpus: str) -> list[str]:
        """Since the corpus's pages were read."""
        sources = self.contents[corpus].sources
        hashes = file_digests((each.path for each in sources if not each.url), self.corpora[corpus].max_file_mb)
        return changed_documents(read_json(CorpusFiles(corpus).manifest, Manifest), sources, hashes)

    def unbuilt(self, corpus: str, system: str) -> list[Path]:
        return [
            path
            for path in self.search_inputs(corpus, system)
            if path != CorpusFiles(corpus).queries and not path.exists()
        ]

    def listing_digest(self, corpus: str) -> str:
        return digest(self.contents[corpus])

    def questions_digest(self, corpus: str) -> str:
        return digest(self.questions.get(corpus))

    def _check_backends(self) -> None:
        models = self.settings.models
        if "pageindex" in self.systems and "transformers" in (models.answer.backend, models.index.backend):
            raise TrailbenchError(
                "The pageindex system makes native tool calls, which the transformers backend does not serve. "
                "Give models.answer and models.index the backend vllm or endpoint."
            )

    def check_prices(self, models: Mapping[str, Model]) -> None:
        if self.settings.budget_usd is None:
            return
        for place, model in models.items():
            if token_price(model) is None and not runs_here(model):
                raise TrailbenchError(
                    f"budget_usd cannot be kept, since the price of {model.name} is not known. "
                    f"Give {place} a `price: {{input: ..., output: ...}}`, in dollars per million tokens."
                )
