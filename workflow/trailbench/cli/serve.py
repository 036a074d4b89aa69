"""The very tools that the benchmark measures, over MCP."""

from collections.abc import Callable

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError as RefusedCall
from mcp.types import ToolAnnotations

from trailbench.cli.learning import Learner
from trailbench.engine.corpus import Corpus
from trailbench.engine.needs import Needs
from trailbench.engine.tools import AgentTool
from trailbench.errors import Failure, TrailbenchError
from trailbench.records.answers import Query
from trailbench.records.trails import TrailKind
from trailbench.resources import prompt
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools import tree
from trailbench.systems.tools.forest import Navigator
from trailbench.systems.tools.sql import query_tools

SEARCHERS = ("hybrid", "bm25")
"""`search` is the first of these whose indexes the study has, or else the last."""


def mcp_server(corpus: Corpus, learn: TrailKind | None = None, searcher: str | None = None) -> MCPServer:
    store, bench = corpus.store, corpus.bench("forest")
    built = (name for name in SEARCHERS if not store.missing(Needs(name, store.settings).indexes()))
    (search,) = (tool for tool in corpus.tools(searcher or next(built, SEARCHERS[-1])) if tool.name == "search")
    largest = bench.settings.agent.observation_tokens
    navigator = Navigator(bench.forest, bench.locator, largest)
    learner = Learner(bench, navigator, learn, bench.library.files.learned) if learn else None
    server = MCPServer("trailbench", instructions=prompt("mcp") + (f"\n\n{prompt('mcp_learning')}" if learn else ""))
    if learner:
        _add_learning(server, learner)
    measured = (*navigator.tools(), *query_tools(bench), *tree.tools(bench))
    for tool in (search, *(AgentTool.of(each, largest, None, corpus.scope) for each in measured)):
        server.add_tool(
            _handler(tool, learner),
            tool.name,
            description=tool.description,
            annotations=ToolAnnotations(read_only_hint=True),
            structured_output=False,
        )
    return server


def _add_learning(server: MCPServer, learner: Learner) -> None:
    @server.tool(structured_output=False)
    def hunt(question: str, document: str = "") -> str:
        """Begins work on a question, so that trails of earlier ones can guide it."""
        learner.begin(Query("mcp", question, document or None))
        return "Begun. Now locate an entry."

    @server.tool(structured_output=False)
    def report(success: bool) -> str:
        """Ends work on a question. Say whether the nodes that you picked answered it."""
        try:
            return learner.report(success)
        except ToolError as error:
            raise RefusedCall(str(error)) from error


def _handler(tool: AgentTool, learner: Learner | None) -> Callable[..., str]:
    def call(argument: str, document: str = "") -> str:
        try:
            if learner:
                learner.count(tool.name, argument, document or None)
            return tool.run(argument, document)
        except (ToolError, Failure, TrailbenchError) as error:
            raise RefusedCall(str(error)) from error

    return call
