"""Asks as many questions of all systems as the budget bears."""

from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.layout import ADMITTED
from trailbench.models.pool import Models
from trailbench.pipeline.budgeting import Budgeting, load_cases
from trailbench.pipeline.job import run
from trailbench.storage import write_json


def main(
    corpora: list[str],
    systems: dict[str, SystemSettings],
    answer: dict[str, ChatModel],
    judge: ChatModel | None,
    tolerance: float,
    runtime: Runtime,
    sample: int | None,
    seed: int,
) -> list[str]:
    models = Models(runtime)
    chats = {model.model_dump_json(): models.chat("answer", model) for model in answer.values()}
    answering = {system: chats[model.model_dump_json()] for system, model in answer.items()}
    cases = load_cases(corpora, systems, models, answering, sample, seed)
    judging = models.chat("judge", judge) if judge else None
    admitted = Budgeting(models, answering, judging, tolerance).admit(cases)
    write_json(ADMITTED, {name: [case.query.id for case in admitted if case.corpus == name] for name in corpora})
    return ["budget_exhausted"] * (len(cases) - len(admitted))


if __name__ == "__main__":
    run(main)
