"""The one agent loop: a JSON action a turn, until an answer or a typed failure."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

from trailbench.config.systems import AgentSettings
from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Query, Step
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.agent.transcript import Transcript
from trailbench.systems.base.attempt import SHRINK, Attempt, reached_model
from trailbench.systems.base.reader import with_passages
from trailbench.systems.base.system import Observation, Tool, ToolError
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
    opening = _opening(tools, brief, settings, attempt)
    try:
        if count_tokens(brief) > allowance and prompt_tokens(opening) + LEAST_ROOM > chat.room:
            raise Failure("context_overflow", "no room is left to read")
        transcript = Transcript(opening, chat.room)
        taken = prompt_tokens(opening)
        # Long instructions leave the passages half of the budget, and a small context leaves room for a tool's result.
        tokens = min(max(reading_tokens - taken, reading_tokens // 2), (chat.room - taken) // 2)
        for tool in tools.values():
            if tool.first_passages and tokens > 0:
                found = partial(tool.first_passages, attempt.query, tokens, attempt.meter)
                transcript.add(step := Step("passages", ""), found, tokens, "")
                attempt.trace.append(step)
        return _turns(tools, transcript, settings, attempt, chat)
    except Failure as failure:
        if failure.kind == "context_overflow" and count_tokens(brief) > allowance:
            raise Failure("does_not_fit", "what the agent is shown at the start does not fit the context") from failure
        raise


def run_on_passages(
    own_tools: list[Tool], passages: Sequence[Passage], settings: AgentSettings, attempt: Attempt, chat: Chat
) -> str:
    """An agent that is handed its evidence, which stays in view on every turn."""
    tools = _offered(own_tools, attempt.query)

    def ask(text: str) -> str:
        opening = _opening(tools, f"{prompt('agent_given')}\n\n{text or prompt('no_passages')}", settings, attempt)
        return _turns(tools, Transcript(opening, chat.room), settings, attempt, chat)

    room = chat.room - prompt_tokens(_opening(tools, "", settings, attempt))
    return with_passages(passages, room - min(LEAST_ROOM, room // 4), attempt, ask)


def _offered(tools: list[Tool], query: Query) -> dict[str, Tool]:
    offered = {tool.name: tool for tool in tools if tool.offered(query)}
    offered.setdefault("calculate", calculator())
    return offered


def _turns(
    tools: dict[str, Tool], transcript: Transcript, settings: AgentSettings, attempt: Attempt, chat: Chat
) -> str:
    walk = Walk(tools, transcript, settings, attempt, chat)
    while walk.answer is None:
        walk.turn()
    return walk.answer


class Walk:
    """The agent has `settings.steps` tool calls. After the last, the schema lets it do nothing but answer."""

    def __init__(
        self, tools: dict[str, Tool], transcript: Transcript, settings: AgentSettings, attempt: Attempt, chat: Chat
    ) -> None:
        self._tools, self._transcript, self._settings, self._chat = tools, transcript, settings, chat
        self._left = settings.steps
        self.attempt = attempt
        self.answer: str | None = None

    @classmethod
    def begin(cls, own_tools: list[Tool], brief: str, settings: AgentSettings, attempt: Attempt, chat: Chat) -> Self:
        tools = _offered(own_tools, attempt.query)
        return cls(tools, Transcript(_opening(tools, brief, settings, attempt), chat.room), settings, attempt, chat)

    def turn(self, news: str = "") -> None:
        """One call of the model, which is first told the `news`, and one of a tool."""
        attempt, names = self.attempt, [*self._tools, "answer"] if self._left else ["answer"]
        attempt.out_of_steps = not self._left
        self._transcript.tell(news)
        action = _next_action(self._transcript, names, attempt, self._chat)
        self.take(Step(action["tool"], action["argument"], action["thought"]))

    def take(self, step: Step) -> None:
        self.attempt.trace.append(step)
        if step.tool == "answer":
            self.answer = step.argument
            return
        self._left -= 1
        ending = prompt("agent_steps_left", steps=self._left) if self._left else prompt("agent_last_step")
        tool = self._tools[step.tool]
        observe = partial(_observe, tool, step.argument, self.attempt)
        self._transcript.add(step, observe, tool.budget(self._settings.observation_tokens), ending)


def _opening(tools: dict[str, Tool], brief: str, settings: AgentSettings, attempt: Attempt) -> list[Message]:
    """All that questions share comes first, where a server can cache it."""
    listing = "\n".join(f"- {tool.name}: {tool.description}" for tool in tools.values())
    instructions = prompt("agent", tools=listing, steps=settings.steps, answering=attempt.instructions)
    parts = [brief, *(tool.briefing(attempt.query) for tool in tools.values()), attempt.question()]
    return [
        {"role": "system", "content": instructions},
        {"role": "user", "content": "\n\n".join(filter(None, parts))},
    ]


def _next_action(transcript: Transcript, names: list[str], attempt: Attempt, chat: Chat) -> dict[str, Any]:
    schema = record(thought=TEXT, tool=choice(names), argument=TEXT)
    while True:
        messages = transcript.fitted()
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
    try:
        return tool.run(argument.strip(), attempt.query, attempt.meter)
    except ToolError as error:
        return Observation(f"Error: {error}")
