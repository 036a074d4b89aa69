"""The one agent loop: a JSON action a turn, until an answer or a typed failure."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

from trailbench.config.systems import AgentSettings
from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens, user_message
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Query, Step
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.agent.transcript import Transcript
from trailbench.systems.base.attempt import SHRINK, Attempt, reached_model
from trailbench.systems.base.reader import with_passages
from trailbench.systems.base.showing import Shown
from trailbench.systems.base.system import TOOL_ERROR, Observation, Tool, ToolError
from trailbench.systems.tools.calculator import calculator
from trailbench.text.tokens import count_tokens

# With less room than this beside its briefing, an agent could not read a page.
LEAST_ROOM = 1000


def run_agent(
    own_tools: list[Tool],
    briefing: Callable[[Query, int], str],
    settings: AgentSettings,
    attempt: Attempt,
    chat: Chat,
    reading_tokens: int = 0,
) -> str:
    """Run an agent to its answer. If a tool has first passages, they fill the first prompt up to `reading_tokens`."""
    tools = _offered(own_tools, attempt.query)
    allowance = min(settings.observation_tokens, chat.room // 4)
    brief = briefing(attempt.query, allowance)
    brief_is_too_long = count_tokens(brief) > allowance
    opening = _opening(tools, brief, settings, attempt)
    opening_tokens = prompt_tokens(opening)
    try:
        if brief_is_too_long and opening_tokens + LEAST_ROOM > chat.room:
            raise Failure("context_overflow", "no room is left to read")
        transcript = Transcript(opening, chat.room)
        passage_tokens = _first_passage_tokens(reading_tokens, opening_tokens, chat.room)
        if passage_tokens > 0:
            _add_first_passages(tools, transcript, passage_tokens, attempt)
        return _run_to_answer(tools, transcript, settings, attempt, chat)
    except Failure as failure:
        if failure.kind == "context_overflow" and brief_is_too_long:
            raise Failure("does_not_fit", "what the agent is shown at the start does not fit the context") from failure
        raise


def run_on_passages(
    own_tools: list[Tool], passages: Sequence[Passage], settings: AgentSettings, attempt: Attempt, chat: Chat
) -> str:
    """Run an agent that is handed its evidence, which stays in view on every turn."""
    tools = _offered(own_tools, attempt.query)

    def ask(shown: Shown) -> str:
        text = shown.text if shown.text or shown.images else prompt("no_passages")
        system, question = _opening(tools, f"{prompt('agent_given')}\n\n{text}", settings, attempt)
        opening = [system, user_message(question["content"], list(shown.images.values()))]
        return _run_to_answer(tools, Transcript(opening, chat.room), settings, attempt, chat)

    room = chat.room - prompt_tokens(_opening(tools, "", settings, attempt))
    kept_for_turns = min(LEAST_ROOM, room // 4)
    return with_passages(passages, room - kept_for_turns, attempt, ask)


def _first_passage_tokens(reading_tokens: int, opening_tokens: int, room: int) -> int:
    """Return the tokens that the first prompt's passages may take."""
    # However long the instructions are, the passages get half of the reading budget.
    wanted = max(reading_tokens - opening_tokens, reading_tokens // 2)
    # However small the context is, half of the free room is kept for a tool's result.
    return min(wanted, (room - opening_tokens) // 2)


def _add_first_passages(tools: dict[str, Tool], transcript: Transcript, tokens: int, attempt: Attempt) -> None:
    """Add a step to the transcript and the trace for each tool that finds passages for the first prompt."""
    for tool in tools.values():
        if tool.first_passages:
            step = Step("passages", "")
            observe = partial(tool.first_passages, attempt.query, tokens, attempt.meter)
            transcript.add(step, observe, tokens, ending="")
            attempt.trace.append(step)


def _offered(tools: list[Tool], query: Query) -> dict[str, Tool]:
    """Return by name the tools that are offered for this question. A calculator is always among them."""
    offered = {tool.name: tool for tool in tools if tool.offered(query)}
    offered.setdefault("calculate", calculator())
    return offered


def _run_to_answer(
    tools: dict[str, Tool], transcript: Transcript, settings: AgentSettings, attempt: Attempt, chat: Chat
) -> str:
    walk = Walk(tools, transcript, settings, attempt, chat)
    while walk.answer is None:
        walk.turn()
    return walk.answer


class Walk:
    """One agent's work on one question, a turn at a time.

    The agent has `settings.steps` tool calls. After the last, the schema lets it do nothing but answer.
    """

    def __init__(
        self, tools: dict[str, Tool], transcript: Transcript, settings: AgentSettings, attempt: Attempt, chat: Chat
    ) -> None:
        self._tools = tools
        self._transcript = transcript
        self._settings = settings
        self._chat = chat
        self._steps_left = settings.steps
        self.attempt = attempt
        self.answer: str | None = None

    @classmethod
    def begin(cls, own_tools: list[Tool], brief: str, settings: AgentSettings, attempt: Attempt, chat: Chat) -> Self:
        """Return a walk whose transcript holds only the instructions, the brief and the question."""
        tools = _offered(own_tools, attempt.query)
        transcript = Transcript(_opening(tools, brief, settings, attempt), chat.room)
        return cls(tools, transcript, settings, attempt, chat)

    def turn(self, news: str = "") -> None:
        """Tell the model the `news`, ask it for an action, and carry that action out."""
        allowed = [*self._tools, "answer"] if self._steps_left else ["answer"]
        self.attempt.out_of_steps = not self._steps_left
        self._transcript.tell(news)
        action = _next_action(self._transcript, allowed, self.attempt, self._chat)
        self.take(Step(action["tool"], action["argument"], action["thought"]))

    def take(self, step: Step) -> None:
        """Carry out a step: keep its answer, or run its tool and add the result to the transcript."""
        self.attempt.trace.append(step)
        if step.tool == "answer":
            self.answer = step.argument
            return
        self._steps_left -= 1
        ending = prompt("agent_steps_left", steps=self._steps_left) if self._steps_left else prompt("agent_last_step")
        tool = self._tools[step.tool]
        observe = partial(_observe, tool, step.argument, self.attempt)
        self._transcript.add(step, observe, tool.budget(self._settings.observation_tokens), ending)


def _opening(tools: dict[str, Tool], brief: str, settings: AgentSettings, attempt: Attempt) -> list[Message]:
    """Return the system message and the question. What all questions share comes first, where a server can cache it."""
    listing = "\n".join(f"- {tool.name}: {tool.description}" for tool in tools.values())
    instructions = prompt("agent", tools=listing, steps=settings.steps, answering=attempt.instructions)
    tool_briefings = [tool.briefing(attempt.query) for tool in tools.values()]
    parts = [brief, *tool_briefings, attempt.question()]
    return [
        {"role": "system", "content": instructions},
        {"role": "user", "content": "\n\n".join(part for part in parts if part)},
    ]


def _next_action(transcript: Transcript, allowed: list[str], attempt: Attempt, chat: Chat) -> dict[str, Any]:
    """Ask the model for one of the allowed actions, and again with a shorter transcript if the context overflows."""
    schema = record(thought=TEXT, tool=choice(allowed), argument=TEXT)
    while True:
        messages = transcript.fitted()
        attempt.show_steps()
        try:
            action = chat.ask(messages, schema, attempt.meter)
        except Failure as failure:
            if failure.kind == "context_overflow":
                transcript.room = int(prompt_tokens(messages) * SHRINK)
                continue
            if reached_model(failure):
                transcript.mark_seen()
            raise
        transcript.mark_seen()
        return action


def _observe(tool: Tool, argument: str, attempt: Attempt) -> Observation:
    """Run the tool. If it refuses the argument, return its message as the observation."""
    try:
        return tool.run(argument.strip(), attempt.query, attempt.meter)
    except ToolError as error:
        return Observation(f"{TOOL_ERROR}{error}")
