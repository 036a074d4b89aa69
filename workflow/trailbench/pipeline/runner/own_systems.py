"""A system that the team runs itself, as the runner asks it: from its exported file, or through its function."""

from trailbench.config.strict import Strict
from trailbench.config.variants import Variant
from trailbench.datasets.own_answers import Importer
from trailbench.datasets.sampling import sampled
from trailbench.documents.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.runner.store import AnswerStore
from trailbench.pipeline.runner.tasks import Ask, AskedSystem
from trailbench.records.answers import Query
from trailbench.storage import digest, read_lines
from trailbench.systems.base.registry import load_function


class OwnJob(Strict):
    """All that the answers of a team's own system follow from."""

    system: str
    source: Variant
    code: str
    sample: int | None
    seed: int


def own_system(corpus: str, job: OwnJob, importer: Importer) -> AskedSystem:
    """Return the team's system, with the corpus's questions. A live one also has its stored answers."""
    files = CorpusFiles(corpus)
    queries = sampled(read_lines(files.queries, Query), job.sample, job.seed)
    exported = job.source.answers

    if exported:

        def open_file() -> Ask:
            answers = {answer.id: answer for answer in importer.from_file(exported, queries)}
            return lambda query, repeat: answers[query.id]

        return AskedSystem(corpus, job.system, queries, open_file)

    def open_function() -> Ask:
        function = load_function(job.source.call or "")
        return lambda query, repeat: importer.from_call(function, query)

    key = digest([job.code, job.source.call, Library(files).manifest.content])
    store = AnswerStore(corpus, job.system, key)
    store.remove_outdated()
    return AskedSystem(corpus, job.system, queries, open_function, store=store)
