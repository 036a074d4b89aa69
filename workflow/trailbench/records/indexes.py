"""What building an index took, and what it left out."""

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage


class IndexBuild(Stored):
    content: str
    """A hash of what was indexed, so that this file changes whenever the index does."""
    items: int
    seconds: float = 0.0
    """Time outside any model."""
    usage: dict[str, Usage] = {}
    overlong: int = 0
    """Texts longer than the model's input, whose ends it did not see."""
    failed: dict[str, tuple[FailureKind, str]] = {}
    """Documents that are missing from the index, with the cause."""
    lapses: list[FailureKind] = []
    """Calls that failed and cost no document its place, such as one for a summary."""

    @property
    def failures(self) -> list[FailureKind]:
        return [*(kind for kind, _ in self.failed.values()), *self.lapses]
