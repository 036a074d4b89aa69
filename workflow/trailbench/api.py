"""All that a system of your own needs to import. These names are kept from one release to the next."""

from trailbench.errors import Failure
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.systems.base.system import Agent, Components, Observation, Retriever, Tool, ToolError

Bench = Components
"""The earlier name of `Components`."""

__all__ = [
    "Agent",
    "Bench",
    "Components",
    "Failure",
    "Meter",
    "Observation",
    "Page",
    "Passage",
    "Query",
    "Retriever",
    "Searcher",
    "Tool",
    "ToolError",
]
