"""The plan of the one job that asks all the systems whose model is at an endpoint.

Each system has a job of its own, so that it reruns by itself, and such jobs take turns. Asked in those, an endpoint
would stand half idle at the end of each system, and a budget would all go on the first. So this job runs before them,
and they find their answers in the store.
"""

from pathlib import Path

from trailbench.config.roles import Model
from trailbench.config.scorers import ScorerEntry
from trailbench.layout import ENDPOINTS_ASKED, CorpusFiles
from trailbench.models.billing.prices import is_billed
from trailbench.pipeline.plan import Plan


class EndpointPlan:
    """What `ask_endpoints` asks and scores, and which jobs wait for it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.systems = [name for name in plan.asked if plan.answer_model(name).backend == "endpoint"]

        self.scorers: list[ScorerEntry] = []
        """The scorers that spend from the budget, and so must keep step with the asking."""
        if plan.settings.budget_usd is not None:
            self.scorers = [
                entry for entry in plan.scorers if any(map(is_billed, plan.scoring_models([entry]).values()))
            ]
        self.recorded = [name for name in plan.systems if self.scorers and name not in self.systems]
        """The other systems, whose answers are only scored here."""

        self.models: list[Model] = [model for name in self.systems for model in plan.answering_models(name)]
        self.models += plan.scoring_models(self.scorers).values()
        self.runtime = plan.runtime_for(self.models)

    def inputs(self) -> list[Path]:
        """Return the files that the job reads."""
        plan = self._plan
        paths = plan.each(CorpusFiles.answers, self.recorded)
        for corpus in plan.corpora:
            paths.append(CorpusFiles(corpus).questions)
            for system in self.systems:
                paths += plan.answer_inputs(corpus, system)
        return paths

    def arguments(self) -> dict[str, object]:
        """Return the arguments of the job's script."""
        plan = self._plan
        return {
            "corpora": list(plan.corpora),
            "jobs": [plan.answer_job(system) for system in self.systems],
            "recorded": self.recorded,
            "scoring": [plan.scoring_job(corpus, self.scorers) for corpus in plan.corpora if self.scorers],
            "runtime": self.runtime,
            "seed": plan.settings.seed,
        }

    def for_the_tables(self, on_cluster: bool) -> list[Path]:
        """Return the job's output if a whole run should have the job. It then goes first, by its priority.

        No system's job takes the output as an input, or a change to one system would rerun them all.
        """
        has_queue_to_share = len(self.systems) * len(self._plan.corpora) > 1
        if self.runtime.budget_usd is not None or (has_queue_to_share and not on_cluster):
            return [ENDPOINTS_ASKED]
        return []

    def to_wait_for(self, on_cluster: bool) -> list[Path]:
        """Return the job's output where others must wait for it: on a cluster, priorities keep no order."""
        if on_cluster and self.runtime.budget_usd is not None:
            return [ENDPOINTS_ASKED]
        return []
