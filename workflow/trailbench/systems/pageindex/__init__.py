"""The PageIndex SDK, unmodified, in an environment of its own."""

from trailbench.systems.pageindex.conversation import SYSTEM

__all__ = ["SYSTEM"]
