"""Splitting a question among several agents that work at once, and joining what they find."""

from msgspec.structs import replace

from trailbench.config.systems import AgentSettings
from trailbench.models.backends.interface import Message
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.models.schemas import TEXT, record
from trailbench.records.answers import Step
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.systems.agent.loop import Walk, run_agent
from trailbench.systems.base import reader
from trailbench.systems.base.attempt import Attempt
from trailbench.systems.base.system import Tool
from trailbench.text.tokens import clip

MOST_FORAGERS = 4
SPLIT, REPORT = "split", "report"
_SCHEMA = record(questions={"type": "array", "items": TEXT})
_NEWS_TOKENS = 25


def run_troop(tools: list[Tool], settings: AgentSettings, attempt: Attempt, chat: Chat) -> str:
    """The foragers share one agent's steps. A question that does not fork goes to one agent.

    The first of the `tools` is the search by which they enter.
    """
    asking = _messages(prompt("troop_split", most=MOST_FORAGERS), attempt.question())
    parts = list(dict.fromkeys(filter(None, map(str.strip, chat.ask(asking, _SCHEMA, attempt.meter)["questions"]))))
    attempt.trace.append(Step(SPLIT, "\n".join(parts := parts[: min(MOST_FORAGERS, settings.steps)])))
    if len(parts) < 2:
        return run_agent(tools, lambda query, tokens: "", settings, attempt, chat)
    share, brief = (
        settings.model_copy(update={"steps": settings.steps // len(parts)}),
        prompt("troop_forager", question=attempt.query.text),
    )
    own = (Attempt(replace(attempt.query, text=part), instructions=attempt.instructions) for part in parts)
    _forage(foragers := [Walk.begin(tools, brief, share, each, chat) for each in own], tools[0].name, attempt, chat)
    findings = [f"{each.attempt.query.text}\n{each.attempt.trace[-1].thought}\n{each.answer}" for each in foragers]
    found = "\n\n".join(clip(text, chat.room // (2 * len(findings))) for text in findings)
    joining = _messages(prompt("troop_join", answering=attempt.instructions), f"{found}\n\n{attempt.question()}")
    reply = chat.ask(joining, reader.SCHEMA, attempt.meter)
    attempt.trace.append(Step("answer", reply["answer"], reply["working"]))
    return str(reply["answer"])


def _forage(foragers: list[Walk], entry: str, attempt: Attempt, chat: Chat) -> None:
    """In rounds, so that what each is told of the others does not depend on timing, and a run can be repeated."""
    waited, at_once = 0.0, chat.model.backend != "transformers" and chat.model.concurrency > 1

    def seconds(forager: Walk) -> float:
        return forager.attempt.meter.usage.get(chat.role, Usage()).seconds

    def turn(told: tuple[Walk, str]) -> float:
        before = seconds(told[0])
        told[0].turn(told[1])
        return seconds(told[0]) - before

    try:
        for forager in foragers:  # the split has written its first search already
            forager.take(Step(entry, forager.attempt.query.text))
        while working := [each for each in foragers if each.answer is None]:
            news = [
                (each, _news([other for other in foragers if other is not each], len(each.attempt.trace)))
                for each in working
            ]
            times = in_flight(news, turn, chat.slots)
            waited += max(times) if at_once else sum(times)
    finally:
        before = attempt.meter.usage[chat.role].seconds
        for number, forager in enumerate(foragers, 1):
            attempt.meter.include(forager.attempt.meter)
            attempt.out_of_steps |= forager.attempt.out_of_steps
            earlier = len(attempt.trace)
            for step in forager.attempt.trace:
                tool, gave_way = REPORT if step.tool == "answer" else step.tool, [n + earlier for n in step.gave_way]
                attempt.trace.append(replace(step, tool=tool, forager=number, gave_way=gave_way))
        attempt.meter.usage[chat.role] = replace(attempt.meter.usage[chat.role], seconds=before + waited)


def _news(others: list[Walk], rounds: int) -> str:
    """What the others did in the last round."""
    steps = [other.attempt.trace[-1] for other in others if len(other.attempt.trace) == rounds > 0]
    visited = "; ".join(f"{step.tool} {clip(step.argument, _NEWS_TOKENS)}" for step in steps)
    return prompt("troop_visited", visited=visited) if visited else ""


def _messages(system: str, user: str) -> list[Message]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]
