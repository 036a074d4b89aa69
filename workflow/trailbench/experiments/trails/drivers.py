"""The two forest systems, as the experiment drives them. Neither is shown any gold data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from trailbench.engine.answering import shared_tools
from trailbench.errors import Failure
from trailbench.indexes.forest.scout import PHRASES, ForestScout, Hunt
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance, Visit
from trailbench.judging.rules.deciding import is_refusal
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.records.answers import Answer, Query, Step
from trailbench.records.documents import Passage, pages_of
from trailbench.systems.agent.loop import run_agent
from trailbench.systems.base.attempt import Attempt, run_attempt
from trailbench.systems.base.citing import take_citations
from trailbench.systems.base.reader import answer_from
from trailbench.systems.base.showing import show
from trailbench.systems.base.system import Components
from trailbench.systems.tools.forest import Navigator
from trailbench.text.tokens import count_tokens

# With no gold to go by, the scout takes a hunt for a success if it read this share of the question's terms.
CONFIDENT_COVERAGE = 0.8


@dataclass(frozen=True)
class HuntResult:
    """The answer that a hunt ended with, and the path that led to it."""

    answer: Answer
    calls: list[Step] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    tokens: int = 0
    confident: bool = False
    """Whether the system itself takes the hunt for a success."""


class HuntDriver(Protocol):
    """Runs one system's hunts for the experiment."""

    budget: int
    """The most calls that a hunt may make."""

    def hunt(self, query: Query, guidance: Guidance) -> HuntResult:
        """Hunt for a question's evidence, guided by the trails learned so far."""

    def replay(self, query: Query, earlier: HuntResult) -> HuntResult:
        """Repeat only those calls of an earlier hunt that read something."""


class ScoutDriver:
    """Drives `forest_scout`, which calls no language model.

    The scout is right if it reads all the evidence, and its tokens are those that it reads.
    """

    def __init__(self, components: Components) -> None:
        self._forest = components.forest
        self._most_pages = components.settings.search.top_k
        self._scout = ForestScout(components.forest, components.locator)
        self.budget = 1 + PHRASES + self._most_pages
        self._unguided: dict[str, HuntResult] = {}

    def hunt(self, query: Query, guidance: Guidance) -> HuntResult:
        """Hunt for a question's evidence. The scout is deterministic, so a hunt without trails is made only once."""
        if guidance != UNGUIDED:
            return self._hunt(query, guidance)
        if query.id not in self._unguided:
            self._unguided[query.id] = self._hunt(query, guidance)
        return self._unguided[query.id]

    def _hunt(self, query: Query, guidance: Guidance) -> HuntResult:
        """Run the scout. A failure becomes the status of the result's answer."""
        try:
            hunt = self._scout.hunt(query.text, query.document, self._most_pages, Meter(), guidance)
        except Failure as failure:
            return HuntResult(Answer(query.id, failure.kind, error=str(failure)))
        confident = hunt.coverage(self._forest.language) >= CONFIDENT_COVERAGE
        return _scout_result(query, hunt, confident)

    def replay(self, query: Query, earlier: HuntResult) -> HuntResult:
        """Pick again the nodes that an earlier hunt read."""
        hunt = Hunt({}, self._most_pages)
        for visit in earlier.visits:
            if visit.read:
                hunt.pick(self._forest, visit)
        return _scout_result(query, hunt, earlier.confident)


def _scout_result(query: Query, hunt: Hunt, confident: bool) -> HuntResult:
    answer = Answer(query.id, "ok", read=pages_of(hunt.read))
    tokens = sum(count_tokens(passage.text) for passage in hunt.read)
    return HuntResult(answer, hunt.steps, hunt.visits, tokens, confident)


class AgentDriver:
    """Drives the `forest` agent with one chat model."""

    def __init__(self, components: Components, chat: Chat) -> None:
        self._components = components
        self._settings = components.settings.agent
        self._chat = chat
        self._shared_tools = shared_tools(components)
        self.budget = self._settings.steps

    def hunt(self, query: Query, guidance: Guidance) -> HuntResult:
        """Run the agent on a question, with tools that show it the trails."""
        navigator = self._navigator()
        visits = navigator.begin(guidance)  # filled as the agent goes
        tools = [*navigator.tools(), *self._shared_tools]
        work = partial(run_agent, tools, _no_briefing, self._settings, chat=self._chat)
        return self._attempt(query, work, visits)

    def replay(self, query: Query, earlier: HuntResult) -> HuntResult:
        """Repeat the earlier calls that read something, and have the model answer from what they show."""
        tools = {tool.name: tool for tool in (*self._navigator().tools(), *self._shared_tools)}

        def work(attempt: Attempt) -> str:
            passages: list[Passage] = []
            for step in earlier.calls:
                if not step.read:
                    continue
                tool = tools[step.tool]
                observation = tool.run(step.argument.strip(), query, attempt.meter)
                shown = show(observation, tool.budget(self._settings.observation_tokens))
                attempt.trace.append(Step(step.tool, step.argument, read=pages_of(shown.passages)))
                passages += shown.passages
            return answer_from(passages, attempt, self._chat)

        return self._attempt(query, work, earlier.visits)

    def _navigator(self) -> Navigator:
        return Navigator(self._components.forest, self._components.locator, self._settings.observation_tokens)

    def _attempt(self, query: Query, work: Callable[[Attempt], str], visits: list[Visit]) -> HuntResult:
        """Run `work` as an attempt at the question, and gather its citations, calls and tokens."""
        library = self._components.library
        answer = run_attempt(query, work, self._components.settings)
        take_citations(answer, query.document, library.listed)
        calls = [step for step in answer.trace if step.tool not in ("answer", "passages")]
        gave_up = answer.out_of_steps or is_refusal(query.text, answer.answer, library.language)
        confident = bool(answer.answer and answer.read and not gave_up)
        tokens = answer.usage.prompt_tokens + answer.usage.completion_tokens
        return HuntResult(answer, calls, visits, tokens, confident)


def _no_briefing(query: Query, tokens: int) -> str:
    return ""
