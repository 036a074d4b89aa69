"""Accuracy on each part of the questions: by kind, by document, and by any other column of the question file."""

from collections import defaultdict
from collections.abc import Iterator

from trailbench.analysis.aggregates import share
from trailbench.analysis.rows import Count, Hashed, Id, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.judging.rules.deciding import is_refusal
from trailbench.records.gold import Question

ANSWERABLE = "answerable"


@table("slices")
class SliceRow(SystemRow):
    """A system's accuracy on the questions that have one value in one column."""

    column: Id
    value: Hashed
    correct: Count
    accuracy: float | None
    low: float | None
    high: float | None


@table("unanswerable")
class UnanswerableRow(SystemRow):
    """A system's results on the questions that the documents cannot answer."""

    made_up: Count
    """Answers that were judged incorrect, where the right reply is that the documents do not say."""
    share: float | None
    low: float | None
    high: float | None


def slices(run: CorpusRun) -> Iterator[SliceRow | UnanswerableRow]:
    """Yield each system's accuracy on each slice, and then how often it made up an answer that does not exist."""
    counts_all = run.success.by_completeness
    graded = [question for question in run.questions.values() if counts_all or question.answer is not None]
    ids: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for question in graded:
        for column, value in labels_of(question, run).items():
            ids[column][value].append(question.id)

    correctness = run.scores().of
    # Documents are many, so they come last.
    for column in sorted(ids, key=lambda column: (column == "document", column)):
        largest = max(len(in_slice) for in_slice in ids[column].values())
        if not 1 < largest < len(graded):
            continue  # a column that is different for each question, or the same for all, slices nothing
        for value, in_slice in sorted(ids[column].items()):
            for system, of_system in correctness.items():
                values = {question_id: of_system[question_id] for question_id in in_slice if question_id in of_system}
                correct = run.count(round(run.repeats * sum(values.values())))
                yield SliceRow(run.name, system, len(values), column, value, correct, *share(values, run.clusters))

    for system in run.outcomes:
        rows = run.graded_rows(system)
        rows = rows[rows.id.isin(ids[ANSWERABLE]["no"])]
        if len(rows):
            made_up = rows.verdict == "incorrect"
            yield UnanswerableRow(run.name, system, rows.id.nunique(), run.count(made_up), *run.share(rows, made_up))


def labels_of(question: Question, run: CorpusRun) -> dict[str, str]:
    """Return a question's value in each column that can slice the results."""
    cited = {page.document for page in question.evidence or []}
    only_cited = min(cited) if len(cited) == 1 else None
    unanswerable = question.evidence == [] or is_refusal(question.question, question.answer or "", run.corpus.language)
    labels = {
        "kind": question.kind,
        "document": question.document or only_cited,
        ANSWERABLE: None,
        "written by": "a model" if (question.labelled_by or "").startswith("model") else "people",
        "turn": "follow-up" if question.history else "first",
        **question.columns,
    }
    labels[ANSWERABLE] = "no" if unanswerable else "yes"  # no column of the user's replaces this one
    if question.answer is None and question.evidence is None:
        labels[ANSWERABLE] = None
    return {column: value for column, value in labels.items() if value}
