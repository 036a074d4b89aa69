"""The very tools that the benchmark measures, over MCP."""

from collections.abc import Callable

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError as RefusedCall
from mcp.types import ToolAnnotations

from trailbench.cli.built import check_document
from trailbench.cli.learning import Learner
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.trails import TrailKind
from trailbench.resources import prompt
from trailbench.systems import tree
from trailbench.systems.kit.navigator import Navigator
from trailbench.systems.kit.querying import query_tools
from trailbench.systems.kit.showing import show
from trailbench.systems.kit.system import Bench, Tool, ToolError


def mcp_server(bench: Bench, learn: TrailKind | None = None) -> MCPServer:
    navigator = Navigator(bench.forest, bench.locator, bench.settings.agent.observation_tokens)
    learner = Learner(bench, navigator, learn, bench.library.files.learned) if learn else None
    server = MCPServer("trailbench", instructions=prompt("mcp") + (f"\n\n{prompt('mcp_learning')}" if learn else ""))
    if learner:
        _add_learning(server, learner)
    for tool in (*navigator.tools(), *query_tools(bench), *tree.tools(bench)):
        server.add_tool(
            _handler(bench, tool, learner),
            tool.name,
            description=f"{tool.name} {tool.description}",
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


def _handler(bench: Bench, tool: Tool, learner: Learner | None) -> Callable[..., str]:
    def call(argument: str, document: str = "") -> str:
        try:
            check_document(bench, document or None)
            bench.library.require(document or None)
            if learner:
                learner.count(tool.name, argument, document or None)
            observation = tool.run(argument.strip(), Query("mcp", "", document or None), Meter())
        except (ToolError, Failure, TrailbenchError) as error:
            raise RefusedCall(str(error)) from error
        return show(observation, tool.budget(bench.settings.agent.observation_tokens)).text

    return call
