"""`trailbench serve`: offer an agent, over MCP, the same tools that the benchmark measures."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError as RefusedCall
from mcp.types import ToolAnnotations

from trailbench.cli.learning import Learner
from trailbench.documents.metadata import Where
from trailbench.engine.corpus import Corpus
from trailbench.engine.needs import Needs
from trailbench.engine.scopes import Documents
from trailbench.engine.tools import AgentTool, Toolbox, forest_tools
from trailbench.engine.version import Version
from trailbench.errors import Failure, TrailbenchError
from trailbench.records.answers import Query
from trailbench.records.trails import TrailKind
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Tool, ToolError
from trailbench.systems.tools import tree
from trailbench.systems.tools.sql import query_tools
from trailbench.systems.tools.writing import WRITING

SEARCHERS = ("combined", "hybrid", "bm25")
"""By default, the `search` tool uses the first of these whose indexes are built, or else the last."""


class _StrictServer(MCPServer):
    """A server that refuses an argument which a tool does not have. To ignore `documnet` would search everything."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema.get("properties", {})
            unknown = [argument for argument in arguments if argument not in known]
            if tool.name == name and unknown:
                raise RefusedCall(f"{name} has no argument `{unknown[0]}`. It takes: {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


def mcp_server(
    corpus: Corpus,
    learn: TrailKind | None = None,
    searcher: str | None = None,
    write: bool = False,
    documents: Documents = None,
    where: Where | None = None,
) -> MCPServer:
    """Return a server with the corpus's search, forest, table and tree tools, for the documents that may be seen.

    `learn` adds the tools that learn trails, `searcher` names the retriever behind `search`, and `write` adds the tools
    that write to a copy of the forest.
    """
    searcher = searcher or _best_built_searcher(corpus)
    (search,) = (tool for tool in corpus.tools(searcher, documents, where=where) if tool.name == "search")
    learner = Learner(learn, _trails_file(corpus)) if learn else None

    def make(version: Version, only: frozenset[str] | None) -> tuple[Components, list[Tool]]:
        components = version.for_tools("forest", only)
        navigator, navigation_tools = forest_tools(components, version.written(only) if write else None)
        if learner:
            learner.follow(navigator)
        return components, [*navigation_tools, *query_tools(components), *tree.tools(components)]

    other_tools = Toolbox(corpus.on_latest, make, documents, where, write).tools()

    instructions = [prompt("mcp")]
    if learn:
        instructions.append(prompt("mcp_learning"))
    if write:
        instructions.append(prompt("mcp_writing"))
    server = _StrictServer("trailbench", instructions="\n\n".join(instructions))
    if learner:
        _add_learning_tools(server, learner)

    for tool in [search, *other_tools]:
        server.add_tool(
            _handler(tool, learner),
            tool.name,
            description=tool.description,
            annotations=ToolAnnotations(read_only_hint=tool.name not in WRITING),
            structured_output=False,
        )
    return server


def parse_where(conditions: list[str]) -> Where | None:
    """Turn options such as `team=legal` into a filter, or into None if there are none."""
    where: dict[str, list[str]] = {}
    for condition in conditions:
        key, equals, value = condition.partition("=")
        if not equals:
            raise TrailbenchError(f"--where takes KEY=VALUE, and was given `{condition}`.")
        where.setdefault(key, []).append(value)
    return where or None


def _trails_file(corpus: Corpus) -> Path:
    """Return where trails are kept: beside a study's results, or within an index."""
    files = corpus.store.files
    return files.learned if corpus.store.origin.in_study else files.own_trails


def _best_built_searcher(corpus: Corpus) -> str:
    store = corpus.store
    for name in SEARCHERS:
        if not store.missing(Needs(name, store.settings).indexes()):
            return name
    return SEARCHERS[-1]


def _add_learning_tools(server: MCPServer, learner: Learner) -> None:
    """Add `hunt` and `report`. Their docstrings are the descriptions that the agent reads."""

    @server.tool(structured_output=False)
    def hunt(question: str, document: str = "") -> str:
        """Begins work on a question, so that trails of earlier ones can guide it."""
        try:
            learner.begin(Query("mcp", question, document or None))
        except ToolError as error:
            raise RefusedCall(str(error)) from error
        return "Begun. Now locate an entry."

    @server.tool(structured_output=False)
    def report(success: bool, nodes: list[int] | None = None) -> str:
        """Ends work on a question. Say whether it was answered, and give the numbers of the nodes that mattered."""
        try:
            return learner.report(success, nodes or [])
        except ToolError as error:
            raise RefusedCall(str(error)) from error


def _handler(tool: AgentTool, learner: Learner | None) -> Callable[..., str]:
    """Return the function that the server calls for a tool. The learner counts each call as a hop."""

    def call(argument: str, document: str = "") -> str:
        try:
            if learner:
                learner.count(tool.name, argument, document or None)
            return tool.run(argument, document)
        except (ToolError, Failure, TrailbenchError) as error:
            raise RefusedCall(str(error)) from error

    return call
