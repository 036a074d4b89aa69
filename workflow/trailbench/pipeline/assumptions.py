"""What an estimate assumes, from resources/estimate.yaml, and what one question then uses of the answer model."""

import math

import yaml

from trailbench.config.roles import ChatModel
from trailbench.config.strict import Strict
from trailbench.engine.needs import Needs
from trailbench.records.usage import Usage
from trailbench.resources import prompt, resource
from trailbench.systems.agent.troop import MOST_FORAGERS
from trailbench.systems.base.system import Agent, Control, Retriever, Troop
from trailbench.systems.tools.tree import TOP_TOKENS
from trailbench.text.tokens import count_tokens

QUESTION_TOKENS = 80
TOOLS_TOKENS = 200
RESULT_TOKENS = 40
TREE_TOKENS_A_PAGE = 200
# Only one of the forest's tools, and about one call in three, shows more than this.
FOREST_TOOL_TOKENS = 800


class Scenario(Strict):
    """One set of guesses: low, likely or high. The file says what each means."""

    page_tokens: int
    unseen_pages: int
    gold_pages: float
    fill: float
    tool_calls: int | None
    reply_tokens: int | None
    prefix_cached: bool

    def reply_length(self, model: ChatModel) -> int:
        """Return the tokens of one of a model's replies."""
        return min(self.reply_tokens or model.max_tokens, model.max_tokens)


class Rates(Strict):
    """The tokens a second of one kind of hardware."""

    prompt: float
    output: float
    encoder: float
    kv_tokens: int = 0


class Assumptions(Strict):
    """The content of resources/estimate.yaml."""

    scenarios: dict[str, Scenario]
    rates: dict[str, Rates]
    disagreement: float
    icc: float


def read_assumptions() -> Assumptions:
    """Read resources/estimate.yaml."""
    return Assumptions.model_validate(yaml.safe_load(resource("estimate.yaml").read_bytes()))


class QuestionUsage:
    """What one system is taken to use of its answer model, on one question."""

    def __init__(self, needs: Needs, scenario: Scenario) -> None:
        self._needs = needs
        self._settings = needs.config
        self._scenario = scenario
        model = needs.config.models.answer
        self._reply = scenario.reply_length(model)
        self._room = model.context - model.max_tokens
        steps = needs.config.agent.steps
        self.tool_calls = min(scenario.tool_calls or steps, steps)
        self.chunk_tokens = needs.config.chunks.tokens * scenario.fill

    def answering(self) -> Usage:
        """Return the usage of a whole question. A router is taken to choose its dearer route."""
        system = self._needs.system
        if isinstance(system, Retriever | Control):
            return self._from_passages()
        usage = self._as_agent()
        if isinstance(system, Troop):
            # Its foragers share one agent's steps. The split and their reports are calls of their own.
            for _ in range(1 + MOST_FORAGERS):
                usage += self._from_passages()
        return usage

    def choosing_a_route(self) -> Usage:
        """Return the usage of a router's own call."""
        return Usage(1, TOOLS_TOKENS + QUESTION_TOKENS, 0, 10)

    def reading_everything(self, pages: float) -> Usage:
        """Return the usage of one call with this many pages in its prompt."""
        tokens = int(pages * self._scenario.page_tokens) + QUESTION_TOKENS
        return Usage(1, min(tokens, self._room), 0, self._reply)

    def _from_passages(self) -> Usage:
        """Return the usage of answering from passages that were found, or given."""
        first_prompt = QUESTION_TOKENS + self._passage_tokens()
        if not self._settings.models.answer.is_reader:
            first_prompt += count_tokens(prompt("reader", answering=prompt("answering")))

        tool_calls = 0
        if self._needs.has_tools:
            # The oracle has nothing to find, and uses a tool in few of an agent's steps, unless it takes them all.
            tool_calls = self.tool_calls // 4 if self._scenario.tool_calls else self.tool_calls
        prompts = self._prompts(int(first_prompt), self._reply + RESULT_TOKENS, tool_calls)
        return self._usage(prompts, cached_tokens=sum(prompts[:-1]))

    def _passage_tokens(self) -> float:
        """Return the tokens of the passages in a one-call system's prompt."""
        image_tokens = self._settings.models.answer.image_tokens if self._settings.pages != "text" else 0
        if "gold_pages" in self._needs.names:
            return self._scenario.gold_pages * (self._scenario.page_tokens + image_tokens) + TOOLS_TOKENS
        if not self._needs.retrieves:
            return 0
        reading = self._settings.reading
        reads_whole_pages = self._needs.names & {"trees", "forest"}
        passage = self._scenario.page_tokens if reads_whole_pages else self.chunk_tokens
        passage += image_tokens
        return min(reading.tokens, (reading.passages or math.inf) * passage)

    def _as_agent(self) -> Usage:
        observation = self._settings.agent.observation_tokens
        if "forest" in self._needs.names and "trees" not in self._needs.names:
            observation = (observation + 2 * min(observation, FOREST_TOOL_TOKENS)) // 3
        turn = self._reply + int(observation * self._scenario.fill)
        prompts = self._prompts(self._briefing_tokens() + TOOLS_TOKENS + QUESTION_TOKENS, turn, self.tool_calls)
        # Once the context is full, old observations give way, and the prefix is read again.
        return self._usage(prompts, cached_tokens=sum(size for size in prompts[:-1] if size + turn <= self._room))

    def _briefing_tokens(self) -> int:
        """Return the tokens of an agent's instructions, and of what it is shown before its first call."""
        settings = self._settings
        names = self._needs.names
        system = self._needs.system
        instructions = count_tokens(prompt("agent", tools="", steps=0, answering=prompt("answering")))
        if "pageindex" in names or ("trees" in names and settings.tree.structure == "whole"):
            return instructions + self._scenario.unseen_pages * TREE_TOKENS_A_PAGE
        if isinstance(system, Agent) and system.starts_with_passages:
            return max(instructions, settings.reading.tokens - TOOLS_TOKENS)
        if "trees" in names:
            return instructions + min(TOP_TOKENS, settings.agent.observation_tokens)
        return instructions

    def _prompts(self, first: int, turn: int, tool_calls: int) -> list[int]:
        """Return the size of each prompt of a conversation that grows by `turn` tokens with each tool call."""
        return [min(first + calls * turn, self._room) for calls in range(tool_calls + 1)]

    def _usage(self, prompts: list[int], cached_tokens: int) -> Usage:
        cached = cached_tokens if self._scenario.prefix_cached else 0
        return Usage(len(prompts), sum(prompts), cached, self._reply * len(prompts))
