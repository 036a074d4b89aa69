"""An agent that sees the top of a document's tree, opens branches, and reads pages."""

from trailbench.systems.base.system import Agent
from trailbench.systems.tools.tree import briefing, tools

SYSTEM = Agent(tools, briefing, needs=lambda settings: {"trees"})
