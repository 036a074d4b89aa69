"""The pages that answers cite, against the gold pages and against what was read."""

from statistics import fmean

from trailbench.analysis.depths import recall
from trailbench.analysis.rows import Count, SystemRow, table
from trailbench.analysis.study import CorpusRun


@table("citations")
class CitationRow(SystemRow):
    """A system's citations, over the questions that ended in an answer."""

    citing: Count
    citations: Count
    precision: float | None
    """The share of the cited pages that are gold, where the question has any."""
    recall: float | None
    never_read: Count | None


def citations(run: CorpusRun, system: str) -> CitationRow:
    """Count the pages that a system cited."""
    answered = [outcome for outcome in run.outcomes[system] if outcome.answer.status == "ok" and outcome.has_pages]
    answers = [outcome.answer for outcome in answered]
    is_gold = []
    recalls = []
    for outcome in answered:
        gold = set(outcome.question.evidence or [])
        if gold:
            cited = outcome.question.as_gold(outcome.answer.citations)
            is_gold += [page in gold for page in cited]
            recalls.append(recall(gold, cited))

    never_read = sum(page not in answer.read for answer in answers for page in answer.citations)
    return CitationRow(
        run.name,
        system,
        len({answer.id for answer in answers}),
        citing=run.count(sum(bool(answer.citations) for answer in answers)),
        citations=run.count(sum(len(answer.citations) for answer in answers)),
        precision=fmean(is_gold) if is_gold else None,
        recall=fmean(recalls) if recalls else None,
        never_read=None if run.needs[system].is_own else run.count(never_read),
    )
