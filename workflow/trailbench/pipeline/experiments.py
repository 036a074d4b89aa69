"""The plan of what a run does beside the main comparison."""

from pathlib import Path

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.roles import ChatModel, Model
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.solvers import check_solvers
from trailbench.judging.reviews import read_reviews
from trailbench.layout import CorpusFiles
from trailbench.pipeline.plan import Plan
from trailbench.records.trails import SYSTEMS as TRAIL_SYSTEMS
from trailbench.storage import digest, file_digest


class Experiments:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._settings = plan, plan.settings
        self.included = [*plan.settings.experiments, *["synthesis"] * bool(plan.synthesized)]
        """In the report."""
        self.reviews_digest = digest(list(read_reviews(plan.settings.reviews).values()))
        if "trails" in self.included:
            self.trails()
        check_solvers(plan.settings.synthesis.solvers, plan.settings.models.answer)
        for model in self.synthesis_models() if plan.synthesized else ():
            plan.check_prices({"its role, or its solver,": model})

    def trails(self) -> list[Path]:
        if not (systems := [name for name in self._plan.systems if name in TRAIL_SYSTEMS]):
            raise TrailbenchError(f"The trails experiment needs {' or '.join(TRAIL_SYSTEMS)} among the `systems`.")
        return self._plan.each("trails", systems)

    def trail_roles(self, system: str) -> dict[str, ChatModel]:
        models = self._settings.models
        return {} if system in self._plan.retrievers else {"answer": models.answer, "judge": models.judge}

    def trail_models(self, system: str) -> list[Model]:
        return [*self.trail_roles(system).values(), *self._plan.search_models(system)]

    def graded_corpus(self) -> tuple[str, FinanceBenchCorpus]:
        """Where graded answers come from: an evaluated FinanceBench, or else the last one defined."""
        corpora = self._settings.corpora
        for name in [*self._settings.evaluate, *reversed(corpora)]:
            if isinstance(corpus := corpora[name], FinanceBenchCorpus):
                return name, FinanceBenchCorpus(source=corpus.source)
        return "financebench", FinanceBenchCorpus()

    def graded_digest(self) -> str:
        _, corpus = self.graded_corpus()
        paths = [] if corpus.url else sorted(corpus.folder(self._settings.cache).glob("results/*.jsonl"))
        return digest([(path.name, file_digest(path)) for path in paths])

    def synthesis_inputs(self, corpus: str) -> list[Path]:
        systems = ["bm25", *self._settings.synthesis.systems]
        needed = {path for system in systems for path in self._plan.search_inputs(corpus, system)}
        return sorted(needed - {CorpusFiles(corpus).queries})

    def synthesis_models(self) -> list[Model]:
        models, synthesis = self._settings.models, self._settings.synthesis
        solving = [solver.chat_model(models.answer) for solver in synthesis.solvers]
        searching = [model for system in synthesis.systems for model in self._plan.search_models(system)]
        return [models.answer, models.judge, *solving, *searching]
