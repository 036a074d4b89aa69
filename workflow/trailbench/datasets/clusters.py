"""Which questions succeed and fail together, and so count as one unit in a test."""

from collections.abc import Sequence

from trailbench.config.settings import Claim
from trailbench.records.gold import Question
from trailbench.stats import components


def cluster_questions(questions: Sequence[Question], claim: Claim | None) -> tuple[Claim, dict[str, int]]:
    """Return the claim that applies, and the number of each question's cluster.

    The turns of a conversation are always one cluster. For a claim about similar documents, so are questions that share
    a document, or are joined by others that do. With no claim stated, the claim is about similar documents, unless
    there is only one cluster, which says nothing of other documents.
    """
    conversations = _conversations(questions)
    shared = {question.id: [*_documents_of(question), *conversations[question.id]] for question in questions}
    clusters = components(shared)
    if not claim:
        has_several_clusters = len(set(clusters.values())) > 1
        claim = "similar_documents" if has_several_clusters else "these_documents"
    if claim == "similar_documents":
        return claim, clusters
    return claim, components(conversations)


def _conversations(questions: Sequence[Question]) -> dict[str, list[tuple[str, str]]]:
    """Name each question's conversation, if it is in one. One that the file does not name goes by its opening."""
    openings = {question.history[0].content for question in questions if question.history and not question.conversation}
    names: dict[str, list[tuple[str, str]]] = {}
    for question in questions:
        opening = question.history[0].content if question.history else question.question
        if question.conversation:
            names[question.id] = [("named", question.conversation)]
        elif opening in openings:
            names[question.id] = [("opening", opening)]
        else:
            names[question.id] = []
    return names


def _documents_of(question: Question) -> set[str]:
    """Return the documents that a question names or cites."""
    documents = {page.document for page in question.evidence or []}
    if question.document is not None:
        documents.add(question.document)
    return documents
