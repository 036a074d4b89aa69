"""The failures of a corpus's files, and the questions that those affect."""

from collections.abc import Iterator

from trailbench.analysis.rows import FailureRow
from trailbench.analysis.study import CorpusRun
from trailbench.documents.problems import UNREADABLE, language_problems, reading_problems


def document_failures(run: CorpusRun) -> Iterator[FailureRow]:
    """Yield a failure for each file that was not read in full, and for each question that this affects."""
    for kind, subject, detail in [*reading_problems(run.manifest, run.corpus.ocr), *language_problems(run.library)]:
        yield FailureRow(run.name, kind, "", subject, detail)
        if kind != UNREADABLE:
            continue
        for question in run.questions.values():
            if subject == question.document or subject in {page.document for page in question.evidence or []}:
                yield FailureRow(run.name, "question on an unreadable document", "", question.id, subject)
