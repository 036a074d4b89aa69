"""The very tools that the benchmark measures, over MCP."""

from collections.abc import Callable

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError as RefusedCall
from mcp.types import ToolAnnotations

from trailbench.cli.built import check_document
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.meter import Meter
from trailbench.records.answers import Query
from trailbench.resources import prompt
from trailbench.systems import forest, tree
from trailbench.systems.kit.querying import query_tools
from trailbench.systems.kit.showing import show
from trailbench.systems.kit.system import Bench, Tool, ToolError


def mcp_server(bench: Bench) -> MCPServer:
    server = MCPServer("trailbench", instructions=prompt("mcp"))
    for tool in (*forest.tools(bench), *query_tools(bench), *tree.tools(bench)):
        server.add_tool(
            _handler(bench, tool),
            tool.name,
            description=f"{tool.name} {tool.description}",
            annotations=ToolAnnotations(read_only_hint=True),
            structured_output=False,
        )
    return server


def _handler(bench: Bench, tool: Tool) -> Callable[..., str]:
    def call(argument: str, document: str = "") -> str:
        try:
            check_document(bench, document or None)
            bench.library.require(document or None)
            observation = tool.run(argument.strip(), Query("mcp", "", document or None), Meter())
        except (ToolError, Failure, TrailbenchError) as error:
            raise RefusedCall(str(error)) from error
        return show(observation, tool.budget(bench.settings.agent.observation_tokens)).text

    return call
