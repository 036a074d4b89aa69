"""Which questions succeed and fail together, and so count as one unit in a test."""

from collections.abc import Sequence

from trailbench.config.settings import Claim
from trailbench.records.gold import Question
from trailbench.stats import components


def cluster_questions(questions: Sequence[Question], claim: Claim | None) -> tuple[Claim, dict[str, int]]:
    """Those that share a document, or are joined by others that do. For a claim on these documents, each stands alone.

    With no claim stated it is about similar documents, unless there is only one cluster, which says nothing of others.
    """
    shared = components(
        {each.id: {each.document, *(page.document for page in each.evidence or [])} - {None} for each in questions}
    )
    claim = claim or ("similar_documents" if any(shared.values()) else "these_documents")
    return claim, shared if claim == "similar_documents" else {name: number for number, name in enumerate(shared)}
