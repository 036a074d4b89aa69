"""Accuracy on each part of the questions: by kind, by document, and by any other column of the question file."""

from collections import defaultdict
from collections.abc import Iterator

from trailbench.analysis.rows import Hashed, Id, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.judging.rules.deciding import is_refusal
from trailbench.records.gold import Question

ANSWERABLE = "answerable"


@table("slices")
class SliceRow(SystemRow):
    column: Id
    value: Hashed
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None


@table("unanswerable")
class UnanswerableRow(SystemRow):
    made_up: int
    """Answers that were judged incorrect, where the right reply is that the documents do not say."""
    share: float | None
    low: float | None
    high: float | None


def slices(run: CorpusRun) -> Iterator[SliceRow | UnanswerableRow]:
    columns: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    graded = [each for each in run.questions.values() if each.answer is not None]
    for question in graded:
        for column, value in labels_of(question, run).items():
            columns[column][value].add(question.id)
    for column, values in sorted(columns.items(), key=lambda each: (each[0] == "document", each[0])):
        # A column that is the same for all questions, or different for each, slices nothing.
        largest = max(map(len, values.values()))
        for value, names in sorted(values.items()) if 1 < largest < len(graded) else ():
            for system in run.outcomes:
                marks = [(each.question, each.correct) for each in run.graded(system) if each.question.id in names]
                right = sum(mark for _, mark in marks)
                yield SliceRow(run.name, system, len(marks), column, value, right, *run.share(marks))
    for system in run.outcomes:
        asked = (each for each in run.graded(system) if each.question.id in columns[ANSWERABLE]["no"])
        if marks := [(each.question, each.judgment.verdict == "incorrect") for each in asked]:
            yield UnanswerableRow(run.name, system, len(marks), sum(mark for _, mark in marks), *run.share(marks))


def labels_of(question: Question, run: CorpusRun) -> dict[str, str]:
    cited = {page.document for page in question.evidence or []}
    unanswerable = question.evidence == [] or is_refusal(question.question, question.answer or "", run.corpus.language)
    known = {
        "kind": question.kind,
        "document": question.document or (min(cited) if len(cited) == 1 else None),
        ANSWERABLE: "no" if unanswerable else "yes",
        "written by": "a model" if (question.labelled_by or "").startswith("model") else "people",
    }
    return {
        column: value for column, value in (known | question.columns | {ANSWERABLE: known[ANSWERABLE]}).items() if value
    }
