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
    made_from: str = ""
    """A hash of its settings and of what it was built from. Release 0.1 left it empty."""
    code: str = ""
    """Where the engine built it, and not the workflow: a hash of the code that did."""

    @property
    def failures(self) -> list[FailureKind]:
        return [*(kind for kind, _ in self.failed.values()), *self.lapses]
