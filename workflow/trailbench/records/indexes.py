"""What building an index took, and what it left out."""

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage


class IndexBuild(Stored):
    """The record that is stored beside every built index."""

    content: str
    """A hash of what was indexed, so that this file changes whenever the index does."""
    items: int
    seconds: float = 0.0
    """Time outside any model."""
    usage: dict[str, Usage] = {}
    overlong: int = 0
    """How many texts were longer than the model's input, so that it did not see their ends."""
    failed: dict[str, tuple[FailureKind, str]] = {}
    """Documents that are missing from the index, with the cause."""
    lapses: list[FailureKind] = []
    """Calls that failed without keeping a document out of the index, such as a call for a summary."""
    made_from: str = ""
    """A hash of the index's settings and inputs. Release 0.1 left it empty."""
    code: str = ""
    """A hash of the code that built the index. The engine sets it, and the workflow does not."""

    @property
    def failures(self) -> list[FailureKind]:
        """Return the kind of every failure, whether or not it kept a document out of the index."""
        document_failures = [kind for kind, _ in self.failed.values()]
        return document_failures + self.lapses
