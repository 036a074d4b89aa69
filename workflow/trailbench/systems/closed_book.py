"""No evidence at all: the floor, and a check for memorised answers."""

from trailbench.systems.base.system import Control

SYSTEM = Control(lambda components: lambda query: [])
