"""A generic agent with no index: it lists files, searches for literal text, and reads pages."""

from trailbench.systems.base.system import Agent
from trailbench.systems.tools.files import tools

SYSTEM = Agent(tools)
