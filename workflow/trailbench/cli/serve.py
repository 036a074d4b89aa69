"""The very tools that the benchmark measures, over MCP."""

from collections.abc import Callable

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError as RefusedCall
from mcp.types import ToolAnnotations

from trailbench.cli.learning import Learner
from trailbench.engine.corpus import Corpus
from trailbench.engine.needs import Needs
from trailbench.engine.tools import AgentTool, forest_tools
from trailbench.errors import Failure, TrailbenchError
from trailbench.records.answers import Query
from trailbench.records.trails import TrailKind
from trailbench.resources import prompt
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools import tree
from trailbench.systems.tools.sql import query_tools
from trailbench.systems.tools.writing import WRITING

SEARCHERS = ("combined", "hybrid", "bm25")
"""`search` is the first of these whose indexes the study has, or else the last."""


def mcp_server(
    corpus: Corpus, learn: TrailKind | None = None, searcher: str | None = None, write: bool = False
) -> MCPServer:
    store, components = corpus.store, corpus.components_of_tools("forest")
    built = (name for name in SEARCHERS if not store.missing(Needs(name, store.settings).indexes()))
    (search,) = (tool for tool in corpus.tools(searcher or next(built, SEARCHERS[-1])) if tool.name == "search")
    largest = components.settings.agent.observation_tokens
    navigator, of_forest = forest_tools(components, corpus.written if write else None)
    learner = Learner(navigator, learn, components.library.files.learned) if learn else None
    instructions = ["mcp", *["mcp_learning"] * bool(learn), *["mcp_writing"] * write]
    server = MCPServer("trailbench", instructions="\n\n".join(map(prompt, instructions)))
    if learner:
        _add_learning(server, learner)
    measured = (*of_forest, *query_tools(components), *tree.tools(components))
    for tool in (search, *(AgentTool.of(each, largest, None, corpus.scope) for each in measured)):
        server.add_tool(
            _handler(tool, learner),
            tool.name,
            description=tool.description,
            annotations=ToolAnnotations(read_only_hint=tool.name not in WRITING),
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
    def report(success: bool, nodes: list[int] | None = None) -> str:
        """Ends work on a question. Say whether it was answered, and give the numbers of the nodes that mattered."""
        try:
            return learner.report(success, nodes or [])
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
