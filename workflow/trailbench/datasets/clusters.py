"""Which questions succeed and fail together, and so count as one unit in a test."""

from collections.abc import Sequence

from trailbench.config.settings import Claim
from trailbench.records.gold import Question
from trailbench.stats import components


def cluster_questions(questions: Sequence[Question], claim: Claim | None) -> tuple[Claim, dict[str, int]]:
    """Return the claim that applies, and the number of each question's cluster.

    Questions form a cluster if they share a document, or are joined by others that do. For a claim about these
    documents, each question stands alone. With no claim stated, the claim is about similar documents, unless there is
    only one cluster, which says nothing of other documents.
    """
    clusters = components({question.id: _documents_of(question) for question in questions})
    if not claim:
        has_several_clusters = len(set(clusters.values())) > 1
        claim = "similar_documents" if has_several_clusters else "these_documents"
    if claim == "similar_documents":
        return claim, clusters
    return claim, {question_id: number for number, question_id in enumerate(clusters)}


def _documents_of(question: Question) -> set[str]:
    """Return the documents that a question names or cites."""
    documents = {page.document for page in question.evidence or []}
    if question.document is not None:
        documents.add(question.document)
    return documents
