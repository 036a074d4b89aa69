"""All that a report's Failures would say of an index: of its files, and of what was built from them."""

from collections.abc import Iterator

from trailbench.documents.library import Library
from trailbench.documents.problems import ReadingProblem, language_problems, reading_problems
from trailbench.engine.indexes import INDEX_MODULES, index_named, record_of
from trailbench.records.forests import ForestStats


def problems_of(library: Library, ocr: bool) -> Iterator[ReadingProblem]:
    """Yield what is amiss with the files, and with each index that is built."""
    files = library.files
    yield from reading_problems(library.manifest, ocr)
    yield from language_problems(library)
    for name in INDEX_MODULES:
        record = record_of(index_named(name), files, library.stored)
        if record is None:
            continue
        for document, (kind, cause) in record.failed.items():
            yield ReadingProblem(f"not in the {name} index: {kind}", document, cause)
        if record.overlong:
            yield ReadingProblem("texts too long", name, f"Its model saw only the start of {record.overlong}.")
        if record.lapses:
            yield ReadingProblem("failed summaries", name, f"{len(record.lapses)} are extracts, since calls failed.")
    if library.stored.exists(files.forest_stats):
        for problem in library.stored.record(files.forest_stats, ForestStats).problems:
            yield ReadingProblem(problem.kind, problem.subject, problem.detail)
