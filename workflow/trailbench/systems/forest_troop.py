"""Foragers in the forest, which take the branches of a forked question at once."""

from trailbench.systems.base.system import Troop
from trailbench.systems.forest import needs, tools

SYSTEM = Troop(tools, needs=needs)
