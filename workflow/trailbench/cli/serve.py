"""`trailbench serve`: offer an agent, over MCP, the same tools that the benchmark measures."""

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
"""By default, the `search` tool uses the first of these whose indexes are built, or else the last."""


def mcp_server(
    corpus: Corpus, learn: TrailKind | None = None, searcher: str | None = None, write: bool = False
) -> MCPServer:
    """Return a server with the corpus's search, forest, table and tree tools.

    `learn` adds the tools that learn trails, `searcher` names the retriever behind `search`, and `write` adds the tools
    that write to a copy of the forest.
    """
    components = corpus.components_of_tools("forest")
    searcher = searcher or _best_built_searcher(corpus)
    (search,) = (tool for tool in corpus.tools(searcher) if tool.name == "search")
    navigator, navigation_tools = forest_tools(components, corpus.written if write else None)
    learner = Learner(navigator, learn, components.library.files.learned) if learn else None

    instructions = [prompt("mcp")]
    if learn:
        instructions.append(prompt("mcp_learning"))
    if write:
        instructions.append(prompt("mcp_writing"))
    server = MCPServer("trailbench", instructions="\n\n".join(instructions))
    if learner:
        _add_learning_tools(server, learner)

    observation_tokens = components.settings.agent.observation_tokens
    measured_tools = [*navigation_tools, *query_tools(components), *tree.tools(components)]
    other_tools = [AgentTool.of(tool, observation_tokens, None, corpus.scope) for tool in measured_tools]
    for tool in [search, *other_tools]:
        server.add_tool(
            _handler(tool, learner),
            tool.name,
            description=tool.description,
            annotations=ToolAnnotations(read_only_hint=tool.name not in WRITING),
            structured_output=False,
        )
    return server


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
    """Return the function that the server calls for a tool. The learner counts each call as a hop."""

    def call(argument: str, document: str = "") -> str:
        try:
            if learner:
                learner.count(tool.name, argument, document or None)
            return tool.run(argument, document)
        except (ToolError, Failure, TrailbenchError) as error:
            raise RefusedCall(str(error)) from error

    return call
