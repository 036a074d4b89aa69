"""An answer, as the terminal shows it."""

import msgspec

from trailbench.records.answers import Answer


def as_json(answer: Answer) -> str:
    """The line that a study would keep, with the names that the engine's reply has."""
    return msgspec.json.encode({"text": answer.answer, **msgspec.to_builtins(answer)}).decode()


def describe_answer(answer: Answer) -> str:
    pages = [f"  {page.document}, page {page.page}" for page in answer.read]
    cited = [
        f"  {page.document}, page {page.page}{' (never read)' * (page not in answer.read)}" for page in answer.citations
    ]
    steps = [step for step in answer.trace if step.tool != "answer"]
    trail = [
        f"  {number}. {step.tool} {' '.join(step.argument.split())}".rstrip() for number, step in enumerate(steps, 1)
    ]
    outcome = answer.answer if answer.status == "ok" else f"No answer ({answer.status}): {answer.error}"
    return "\n".join(
        [
            outcome,
            "",
            "Cited:",
            *(cited or ["  none"]),
            "",
            "Pages read:",
            *(pages or ["  none"]),
            "",
            "Trail:",
            *(trail or ["  none"]),
        ]
    )
