"""A system's tools as functions from text to text, for any agent framework."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from trailbench.engine.answering import shared_tools
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.forest.writing import WritableForest
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.showing import show
from trailbench.systems.base.system import Agent, Components, Retriever, Tool, ToolError
from trailbench.systems.tools.forest import Navigator
from trailbench.systems.tools.pages import reader
from trailbench.systems.tools.search import search_tool
from trailbench.systems.tools.writing import refreshing, writing_tools


@dataclass(frozen=True)
class AgentTool:
    """A tool with a name and a description, which is called with text and returns text."""

    name: str
    description: str
    run: Callable[..., str]
    """Takes the argument, and perhaps a document to keep to. Raises `ToolError` if the argument makes no sense."""

    def __call__(self, argument: str, document: str | None = None) -> str:
        """Return just what the measured agent would be shown, an error included."""
        try:
            return self.run(argument, document)
        except ToolError as error:
            return f"Error: {error}"

    @classmethod
    def of(cls, tool: Tool, largest: int, only: str | None, scope: Callable[[str | None], str | None]) -> Self:
        """Wrap one of a system's tools. It shows up to `largest` tokens, and keeps to the document `only` if given."""

        def run(argument: str, document: str | None = None) -> str:
            query = Query("tool", "", only or scope(document or None))
            observation = tool.run(argument.strip(), query, Meter())
            return show(observation, tool.budget(largest)).text

        briefing = tool.briefing(Query("tool", "", only))
        return cls(tool.name, f"{tool.name} {tool.description}\n{briefing}".strip(), run)


def tools_of(name: str, components: Components) -> list[Tool]:
    """Return an agent's tools, or for a retriever, `search` and `read`."""
    match load_system(components.settings.use or name):
        case Agent() as agent:
            return [*agent.tools(components), *shared_tools(components)]
        case Retriever() as retriever:
            return [
                search_tool(retriever.searcher(components), components.settings.search.top_k, components.library),
                reader(components),
            ]
    raise TrailbenchError(f"{name} has no tools. Name an agent, such as forest, or a retriever, such as bm25.")


def forest_tools(components: Components, written: WritableForest | None = None) -> tuple[Navigator, list[Tool]]:
    """Return the forest's tools. Given a forest to write to, they read that one, and those that write come last."""
    forest = written or components.forest
    settings = components.settings
    locator = Locator(components.library.files, forest, settings.forest.locate, lambda: components.embedder)
    navigator = Navigator(forest, locator, settings.agent.observation_tokens)
    if not written:
        return navigator, navigator.tools()
    return navigator, [refreshing(tool, written) for tool in (*navigator.tools(), *writing_tools(written))]
