"""The pages that answers cite, against the gold pages and against what was read."""

from trailbench.analysis.depths import recall
from trailbench.analysis.quality import mean
from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun


@table("citations")
class CitationRow(SystemRow):
    """Of the questions that ended in an answer."""

    citing: int
    citations: int
    precision: float | None
    """The share of the cited pages that are gold, where the question has any."""
    recall: float | None
    never_read: int | None


def citations(run: CorpusRun, system: str) -> CitationRow:
    answered = [each for each in run.outcomes[system] if each.answer.status == "ok" and each.has_pages]
    answers = [each.answer for each in answered]
    scored = [
        (set(gold), each.question.as_gold(each.answer.citations))
        for each in answered
        if (gold := each.question.evidence)
    ]
    unread = sum(page not in answer.read for answer in answers for page in answer.citations)
    return CitationRow(
        run.name,
        system,
        len(answers),
        citing=sum(bool(answer.citations) for answer in answers),
        citations=sum(len(answer.citations) for answer in answers),
        precision=mean(page in gold for gold, cited in scored for page in cited),
        recall=mean(recall(gold, cited) for gold, cited in scored),
        never_read=None if run.needs[system].is_own else unread,
    )
