"""A system's tools as functions from text to text, for any agent framework."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from trailbench.documents.metadata import Where
from trailbench.engine.answering import shared_tools
from trailbench.engine.scopes import Documents, checked_query
from trailbench.engine.version import Version
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.forest.writing import WritableForest
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.snapshots import IndexChangedError
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.showing import show
from trailbench.systems.base.system import Agent, Components, Retriever, Tool, ToolError
from trailbench.systems.tools.forest import Navigator
from trailbench.systems.tools.pages import reader
from trailbench.systems.tools.search import search_tool
from trailbench.systems.tools.writing import refreshing, writing_tools
from trailbench.text.folding import whole_characters

ARGUMENT_SCHEMA = {
    "type": "object",
    "properties": {"argument": {"type": "string", "description": "What the tool's description says to give."}},
    "required": ["argument"],
    "additionalProperties": False,
}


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

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the tool's arguments."""
        return deepcopy(ARGUMENT_SCHEMA)

    def to_openai(self) -> dict[str, Any]:
        """Return the tool as an entry of `tools` in OpenAI's chat completions."""
        function = {"name": self.name, "description": self.description, "parameters": self.schema, "strict": True}
        return {"type": "function", "function": function}

    def to_langchain(self) -> Any:
        """Return the tool as LangChain takes it. That needs langchain-core."""
        from langchain_core.tools import StructuredTool

        def call(argument: str) -> str:
            return self(argument)

        return StructuredTool.from_function(call, name=self.name, description=self.description)


@dataclass(frozen=True)
class _Opened:
    """Some tools on one version of the index, and the scope that they keep to."""

    version: Version
    components: Components
    tools: dict[str, Tool]
    scope: Query


class Toolbox:
    """A set of tools that move together to each new version of the index, and keep to one filter."""

    def __init__(
        self,
        on_latest: Callable[[Callable[[Version], Any]], Any],
        make: Callable[[Version, frozenset[str] | None], tuple[Components, list[Tool]]],
        document: Documents,
        where: Where | None,
        writes: bool = False,
    ) -> None:
        self._writes = writes
        self._on_latest = on_latest
        self._make = make
        self._document = document if document is None or isinstance(document, str) else list(document)
        self._where = deepcopy(where)
        self._passed_over: Version | None = None
        self._opened: _Opened = on_latest(partial(self._open, is_first=True))

    def tools(self) -> list[AgentTool]:
        """Return the tools that are offered within the scope."""
        scope = self._opened.scope
        tools = []
        for name, tool in self._opened.tools.items():
            if tool.offered(scope):
                description = f"{name} {tool.description}\n{tool.briefing(scope)}".strip()
                tools.append(AgentTool(name, description, partial(self._run, name)))
        return tools

    def _open(self, version: Version, is_first: bool = False) -> _Opened:
        library = version.store.library
        document = self._document
        if not is_first and document is not None:
            # A document that has since been deleted is just not there.
            still_there = [
                name for name in ([document] if isinstance(document, str) else document) if name in library.listed
            ]
            document = document if isinstance(document, str) and still_there else still_there
        scope = checked_query("", library, document, self._where, may_be_empty=True)
        library.require(scope.document)
        # What agents wrote elsewhere may name one document's nodes, so those tools get a forest of only that one.
        only = frozenset([scope.document]) if self._writes and scope.document else scope.only
        components, tools = self._make(version, only)
        return _Opened(version, components, {tool.name: tool for tool in tools}, scope)

    def _move_to(self, version: Version) -> None:
        """Use a new version. Tools that write keep their node numbers, unless a document may no longer be seen."""
        if version is self._passed_over:
            return
        newer = self._open(version)
        if self._writes and self._opened.components.library.listed.keys() <= newer.components.library.listed.keys():
            self._passed_over = version
        else:
            self._opened = newer

    def _run(self, name: str, argument: str, document: str | None = None) -> str:
        if not isinstance(argument, str):
            raise ToolError("the argument must be text.")

        def run_in(version: Version) -> str:
            if self._opened.version is not version:
                self._move_to(version)
            opened = self._opened
            library = opened.components.library
            only = opened.scope.document
            if document and (document not in library.listed or only not in (None, document)):
                raise ToolError(f'there is no document "{document[:100]}".')
            if name not in opened.tools:
                raise ToolError(f"there is nothing left to {name}.")
            library.require(only or document or None)
            tool = opened.tools[name]
            try:
                observation = tool.run(
                    whole_characters(argument).strip(), Query("tool", "", only or document or None), Meter()
                )
            except IndexChangedError:
                self._opened = self._on_latest(self._open)
                raise
            return show(observation, tool.budget(opened.components.settings.agent.observation_tokens)).text

        shown: str = self._on_latest(run_in)
        return shown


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
    locator = Locator(components.library, forest, settings.forest.locate, lambda: components.embedder)
    navigator = Navigator(forest, locator, settings.agent.observation_tokens)
    if not written:
        return navigator, navigator.tools()
    return navigator, [refreshing(tool, written) for tool in (*navigator.tools(), *writing_tools(written))]
