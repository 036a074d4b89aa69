"""The passages that an answer rests on, whichever kind of system gave it."""

import json
from contextlib import suppress

from trailbench.records.answers import Answer, Step
from trailbench.systems.base.showing import split_at_headings, without_headings


def passages_of(answer: Answer) -> list[str]:
    """Return the distinct texts that reached a system's model, or that a team's own system says that it used."""
    if answer.reported:
        return answer.reported.passages or []
    texts = [text for step in answer.trace if step.read for text in _texts_shown(step)]
    return list(dict.fromkeys(text for text in texts if text))


def calculations_of(answer: Answer) -> list[str]:
    """Return the sums that an agent had its calculator do, each with its result."""
    return [f"{step.argument} = {step.observation}" for step in answer.trace if step.tool == "calculate"]


def _texts_shown(step: Step) -> list[str]:
    """Split what a tool showed into its passages."""
    with suppress(ValueError, TypeError, KeyError):
        return [page["text"] for page in json.loads(step.observation)["content"]]  # as the PageIndex SDK shows pages
    passages = [text for page, text in split_at_headings(step.observation) if page]
    return [without_headings(text) for text in passages or [step.observation]]
