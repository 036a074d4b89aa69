"""Asks all the systems whose model is at an endpoint, in one queue, and leaves their answers in the store.

Under a budget it also scores each question's answers, so that the money is spent evenly over the systems.
"""

from trailbench.config.roles import Runtime
from trailbench.layout import ENDPOINTS_ASKED
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.runner.budget import UntilBudgetIsSpent
from trailbench.pipeline.runner.jobs import AnswerJob, asked_system
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.queue import Runner
from trailbench.pipeline.runner.recorded import recorded_system
from trailbench.pipeline.runner.scoring import Scoring, ScoringJob
from trailbench.pipeline.runner.stopping import UntilDone
from trailbench.storage import write_bytes


def main(
    corpora: list[str],
    jobs: list[AnswerJob],
    recorded: list[str],
    scoring: list[ScoringJob],
    runtime: Runtime,
    seed: int,
) -> list[str]:
    chats = ChatSlots(Models(runtime))
    systems = [asked_system(corpus, job, chats) for corpus in corpora for job in jobs]
    systems += [recorded_system(corpus, name) for corpus in corpora for name in recorded]
    runner = Runner(systems, Scoring(scoring, chats) if scoring else None)
    if runtime.budget_usd is None:
        tasks = runner.run(UntilDone(), "answers")
    else:
        scoring_models = scoring[0].models if scoring else {}
        tasks = runner.run(UntilBudgetIsSpent(chats.models.wallet, scoring_models, seed), "answers, within the budget")
    write_bytes(ENDPOINTS_ASKED, b"The answers are in the store beside this file.\n")
    return [status for task in tasks for status in task.statuses]


if __name__ == "__main__":
    run(main, reports_outages=False)  # each system's own job reports them
