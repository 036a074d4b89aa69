"""One question, put to one system."""

from trailbench.cli.built import check_document, open_bench
from trailbench.errors import TrailbenchError
from trailbench.models.vllm.server import stop_server
from trailbench.pipeline.plan import Plan
from trailbench.records.answers import Answer, Query
from trailbench.systems.kit.answering import answerer


def ask(plan: Plan, corpus: str | None, system: str, question: str, document: str | None) -> Answer:
    if "gold_pages" in plan.needs(system):
        raise TrailbenchError(f"{system} needs gold pages, which a new question does not have.")
    bench = open_bench(plan, corpus, system)
    check_document(bench, document)
    try:
        chat = bench.models.chat("answer", plan.settings.models.answer)
        return answerer(system, bench, chat, replay=False)(Query("asked", question, document))
    finally:
        stop_server()


def describe_answer(answer: Answer) -> str:
    pages = [f"  {page.document}, page {page.page}" for page in answer.read]
    steps = [step for step in answer.trace if step.tool != "answer"]
    trail = [
        f"  {number}. {step.tool} {' '.join(step.argument.split())}".rstrip() for number, step in enumerate(steps, 1)
    ]
    outcome = answer.answer if answer.status == "ok" else f"No answer ({answer.status}): {answer.error}"
    return "\n".join([outcome, "", "Pages read:", *(pages or ["  none"]), "", "Trail:", *(trail or ["  none"])])
