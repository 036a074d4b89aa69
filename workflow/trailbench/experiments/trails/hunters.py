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
COVERED = 0.8


@dataclass(frozen=True)
class Result:
    answer: Answer
    calls: list[Step] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    tokens: int = 0
    confident: bool = False


class Hunter(Protocol):
    budget: int

    def hunt(self, query: Query, guidance: Guidance) -> Result: ...

    def replay(self, query: Query, earlier: Result) -> Result:
        """Makes again just those calls of an earlier hunt that read something."""


class Scouting:
    """It calls no language model: it is right if it reads all the evidence, and its tokens are those that it reads."""

    def __init__(self, components: Components) -> None:
        self._forest, self._pages = components.forest, components.settings.search.top_k
        self._scout = ForestScout(components.forest, components.locator)
        self.budget = 1 + PHRASES + self._pages
        self._cold: dict[str, Result] = {}

    def hunt(self, query: Query, guidance: Guidance) -> Result:
        """It is deterministic, so a hunt without trails is made only once."""
        if guidance != UNGUIDED:
            return self._hunt(query, guidance)
        if query.id not in self._cold:
            self._cold[query.id] = self._hunt(query, guidance)
        return self._cold[query.id]

    def _hunt(self, query: Query, guidance: Guidance) -> Result:
        try:
            hunt = self._scout.hunt(query.text, query.document, self._pages, Meter(), guidance)
        except Failure as failure:
            return Result(Answer(query.id, failure.kind, error=str(failure)))
        return _result(query, hunt, hunt.coverage(self._forest.language) >= COVERED)

    def replay(self, query: Query, earlier: Result) -> Result:
        hunt = Hunt({}, self._pages)
        for visit in (visit for visit in earlier.visits if visit.read):
            hunt.pick(self._forest, visit)
        return _result(query, hunt, earlier.confident)


def _result(query: Query, hunt: Hunt, confident: bool) -> Result:
    tokens = sum(count_tokens(passage.text) for passage in hunt.read)
    return Result(Answer(query.id, "ok", read=pages_of(hunt.read)), hunt.steps, hunt.visits, tokens, confident)


class Navigating:
    def __init__(self, components: Components, chat: Chat) -> None:
        self._components, self._chat, self._queries = components, chat, shared_tools(components)
        self.budget = components.settings.agent.steps

    def hunt(self, query: Query, guidance: Guidance) -> Result:
        navigator = self._navigator()
        visits, tools = navigator.begin(guidance), [*navigator.tools(), *self._queries]
        work = partial(run_agent, tools, lambda query, tokens: "", self._components.settings.agent, chat=self._chat)
        return self._attempt(query, work, visits)

    def replay(self, query: Query, earlier: Result) -> Result:
        tools = {tool.name: tool for tool in (*self._navigator().tools(), *self._queries)}

        def work(attempt: Attempt) -> str:
            passages: list[Passage] = []
            for step in (step for step in earlier.calls if step.read):
                tool = tools[step.tool]
                observation = tool.run(step.argument.strip(), query, attempt.meter)
                shown = show(observation, tool.budget(self._components.settings.agent.observation_tokens)).passages
                attempt.trace.append(Step(step.tool, step.argument, read=pages_of(shown)))
                passages += shown
            return answer_from(passages, attempt, self._chat)

        return self._attempt(query, work, earlier.visits)

    def _navigator(self) -> Navigator:
        return Navigator(
            self._components.forest, self._components.locator, self._components.settings.agent.observation_tokens
        )

    def _attempt(self, query: Query, work: Callable[[Attempt], str], visits: list[Visit]) -> Result:
        answer = run_attempt(query, work, self._components.settings)
        take_citations(answer, query.document, self._components.library.listed)
        calls = [step for step in answer.trace if step.tool not in ("answer", "passages")]
        gave_up = answer.out_of_steps or is_refusal(query.text, answer.answer, self._components.library.language)
        confident = bool(answer.answer and answer.read and not gave_up)
        return Result(answer, calls, visits, answer.usage.prompt_tokens + answer.usage.completion_tokens, confident)
