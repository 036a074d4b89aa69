"""Studies whose true accuracies are known, for the benchmark of the tests and for its quick version."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from trailbench.stats.ranking import SystemScores


@dataclass(frozen=True)
class Design:
    """An answer is right if a sum of normal terms is high enough. These are their shares of its variance."""

    documents: int
    questions: float
    """A document's, on average."""
    uneven: bool = True
    of_document: float = 0.15
    of_question: float = 0.35
    of_system_on_document: float = 0.2
    """This is what a test of single questions overlooks."""

    def draw(self, accuracies: list[float], generator: np.random.Generator) -> SystemScores:
        """The systems are named 0, 1 and so on. Uneven documents have a geometric number of questions."""
        sizes = generator.geometric(1 / self.questions, self.documents) if self.uneven else int(self.questions)
        cluster = np.repeat(np.arange(self.documents), sizes)
        count, systems, normal = len(cluster), len(accuracies), generator.standard_normal
        shares = [self.of_document, self.of_question, self.of_system_on_document]
        terms = [
            normal((self.documents, 1))[cluster],
            normal((count, 1)),
            normal((self.documents, systems))[cluster],
            normal((count, systems)),
        ]
        ease = sum(np.sqrt(share) * term for share, term in zip([*shares, 1 - sum(shares)], terms, strict=True))
        names, right = list(map(str, range(count))), (ease < ndtri(accuracies)).T.tolist()
        of = {str(system): dict(zip(names, marks, strict=True)) for system, marks in enumerate(right)}
        return SystemScores(of, dict(zip(names, cluster.tolist(), strict=True)))
