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
# The trace's names for the step that splits the question, and for a forager's answer to its part.
SPLIT = "split"
REPORT = "report"
_SCHEMA = record(questions={"type": "array", "items": TEXT})
_NEWS_TOKENS = 25


def run_troop(tools: list[Tool], settings: AgentSettings, attempt: Attempt, chat: Chat) -> str:
    """Split the question, give each part to a forager, and answer from their reports.

    The foragers share one agent's steps. A question that does not fork goes to one agent.
    The first of the `tools` must be the search that each forager starts with.
    """
    parts = _split_question(settings, attempt, chat)
    if len(parts) < 2:
        return run_agent(tools, lambda query, tokens: "", settings, attempt, chat)

    forager_settings = settings.model_copy(update={"steps": settings.steps // len(parts)})
    brief = prompt("troop_forager", question=attempt.query.text)
    foragers = []
    for part in parts:
        part_attempt = Attempt(replace(attempt.query, text=part), instructions=attempt.instructions)
        foragers.append(Walk.begin(tools, brief, forager_settings, part_attempt, chat))
    _forage(foragers, tools[0].name, attempt, chat)
    return _answer_from_reports(foragers, attempt, chat)


def _split_question(settings: AgentSettings, attempt: Attempt, chat: Chat) -> list[str]:
    """Ask the model for the question's parts, and return as many distinct ones as there can be foragers."""
    messages = _messages(prompt("troop_split", most=MOST_FORAGERS), attempt.question())
    reply = chat.ask(messages, _SCHEMA, attempt.meter)
    questions = [question.strip() for question in reply["questions"] if question.strip()]
    parts = list(dict.fromkeys(questions))[: min(MOST_FORAGERS, settings.steps)]
    attempt.trace.append(Step(SPLIT, "\n".join(parts)))
    return parts


def _answer_from_reports(foragers: list[Walk], attempt: Attempt, chat: Chat) -> str:
    """Answer the whole question from each forager's part, last thought and answer, which share half of the context."""
    tokens_each = chat.room // (2 * len(foragers))
    reports = []
    for forager in foragers:
        last_thought = forager.attempt.trace[-1].thought
        reports.append(clip(f"{forager.attempt.query.text}\n{last_thought}\n{forager.answer}", tokens_each))
    instructions = prompt("troop_join", answering=attempt.instructions)
    messages = _messages(instructions, "\n\n".join([*reports, attempt.question()]))
    reply = chat.ask(messages, reader.SCHEMA, attempt.meter)
    attempt.trace.append(Step("answer", reply["answer"], reply["working"]))
    return str(reply["answer"])


def _forage(foragers: list[Walk], search_tool: str, attempt: Attempt, chat: Chat) -> None:
    """Run the foragers until all have answered, and add their steps and costs to the attempt, even after a failure.

    They work in rounds, so that what each is told of the others does not depend on timing, and a run can be repeated.
    """
    calls_overlap = chat.model.backend != "transformers" and chat.model.concurrency > 1
    waited = 0.0
    try:
        for forager in foragers:  # a forager's part of the question is its first search, which saves a call
            forager.take(Step(search_tool, forager.attempt.query.text))
        while any(forager.answer is None for forager in foragers):
            seconds = _run_round(foragers, chat)
            waited += max(seconds) if calls_overlap else sum(seconds)
    finally:
        seconds_before = attempt.meter.usage[chat.role].seconds
        for number, forager in enumerate(foragers, 1):
            _merge_into(attempt, forager.attempt, number)
        # Merging adds up the foragers' seconds, though their calls may have overlapped.
        attempt.meter.usage[chat.role] = replace(attempt.meter.usage[chat.role], seconds=seconds_before + waited)


def _run_round(foragers: list[Walk], chat: Chat) -> list[float]:
    """Give a turn to each forager that has not answered, and return the model's seconds for each turn."""
    working = [forager for forager in foragers if forager.answer is None]
    news = {forager: _news_for(forager, foragers) for forager in working}

    def seconds_so_far(forager: Walk) -> float:
        return forager.attempt.meter.usage.get(chat.role, Usage()).seconds

    def timed_turn(forager: Walk) -> float:
        before = seconds_so_far(forager)
        forager.turn(news[forager])
        return seconds_so_far(forager) - before

    return in_flight(working, timed_turn, chat.slots)


def _merge_into(attempt: Attempt, part: Attempt, forager_number: int) -> None:
    """Add the cost and the steps of one forager's part to the whole question's attempt."""
    attempt.meter.include(part.meter)
    if part.out_of_steps:
        attempt.out_of_steps = True
    earlier_steps = len(attempt.trace)
    for step in part.trace:
        tool = REPORT if step.tool == "answer" else step.tool
        gave_way = [earlier_steps + number for number in step.gave_way]
        attempt.trace.append(replace(step, tool=tool, forager=forager_number, gave_way=gave_way))


def _news_for(forager: Walk, foragers: list[Walk]) -> str:
    """Tell a forager what the others did in the last round."""
    rounds = len(forager.attempt.trace)
    # A forager with fewer steps finished in an earlier round.
    steps = [peer.attempt.trace[-1] for peer in foragers if peer is not forager and len(peer.attempt.trace) == rounds]
    visited = "; ".join(f"{step.tool} {clip(step.argument, _NEWS_TOKENS)}" for step in steps)
    return prompt("troop_visited", visited=visited) if visited else ""


def _messages(system: str, user: str) -> list[Message]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]
