"""No evidence at all: the floor, and a check for memorised answers."""

from collections.abc import Callable

from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.systems.base.system import Components, Control


def no_passages(components: Components) -> Callable[[Query], list[Passage]]:
    """Return a function that gives no passages, whatever the question."""
    return lambda query: []


SYSTEM = Control(no_passages)
