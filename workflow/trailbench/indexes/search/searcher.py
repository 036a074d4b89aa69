"""What every way of searching offers."""

from typing import Protocol

from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Passage


class Searcher(Protocol):
    """Anything that finds passages for a text."""

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return at most `count` passages of one document, or of the corpus, best first."""
