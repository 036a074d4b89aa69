"""Format an answer for `trailbench ask`."""

import msgspec

from trailbench.records.answers import Answer


def as_json(answer: Answer) -> str:
    """Return the answer's record as a study stores it, plus `text`, which is the engine's name for the answer."""
    return msgspec.json.encode({"text": answer.answer, **msgspec.to_builtins(answer)}).decode()


def describe_answer(answer: Answer) -> str:
    """Return the answer for the terminal, followed by the pages cited, the pages read and the steps taken."""
    outcome = answer.answer if answer.status == "ok" else f"No answer ({answer.status}): {answer.error}"

    cited = []
    for page in answer.citations:
        note = "" if page in answer.read else " (never read)"
        cited.append(f"{page.document}, page {page.page}{note}")

    read = [f"{page.document}, page {page.page}" for page in answer.read]

    steps = [step for step in answer.trace if step.tool != "answer"]
    trail = []
    for number, step in enumerate(steps, 1):
        argument = " ".join(step.argument.split())
        trail.append(f"{number}. {step.tool} {argument}".rstrip())

    sections = [outcome, _section("Cited", cited), _section("Pages read", read), _section("Trail", trail)]
    return "\n\n".join(sections)


def _section(heading: str, lines: list[str]) -> str:
    """Return a heading with its lines indented below it."""
    indented = [f"  {line}" for line in lines or ["none"]]
    return "\n".join([f"{heading}:", *indented])
