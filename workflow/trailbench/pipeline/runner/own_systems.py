"""A system that the team runs itself, as the runner asks it: from its file, its function or its URL."""

from pathlib import Path

from trailbench.config.strict import Strict
from trailbench.config.variants import LIMITS, Variant
from trailbench.datasets.own.answers import Importer, LiveSystem, Row
from trailbench.datasets.own.function import TeamFunction
from trailbench.datasets.sampling import sampled
from trailbench.documents.library import Library
from trailbench.layout import CorpusFiles
from trailbench.models.concurrency import Slots
from trailbench.models.retrying import CircuitBreaker
from trailbench.pipeline.runner.store import AnswerStore
from trailbench.pipeline.runner.tasks import Ask, AskedSystem
from trailbench.records.answers import Query
from trailbench.storage import digest, read_lines

USUAL_CONCURRENCY = 1
USUAL_TIMEOUT = 300.0
USUAL_RETRIES = 2


class OwnJob(Strict):
    """All that the answers of a team's own system follow from."""

    system: str
    source: Variant
    code: str
    sample: int | None
    seed: int
    repeats: int


class _Retried:
    """A live system that is asked again after a passing fault, and no longer asked once it keeps failing."""

    def __init__(self, job: OwnJob) -> None:
        source = job.source
        timeout = source.timeout or USUAL_TIMEOUT
        self._system: LiveSystem
        if source.call:
            self._system = TeamFunction(source.call, timeout)
        else:
            from trailbench.datasets.own.service import TeamService  # an HTTP client takes a while to import

            self._system = TeamService(job.system, source, timeout)
        self.history_advice = self._system.history_advice
        retries = USUAL_RETRIES if source.retries is None else source.retries
        self._breaker = CircuitBreaker(job.system, source.url or f"{Path.cwd()}:{source.call}", retries)

    def ask(self, query: Query) -> Row:
        return self._breaker.call(lambda: self._system.ask(query))


def own_system(corpus: str, job: OwnJob, importer: Importer) -> AskedSystem:
    """Return the team's system, with the corpus's questions. A live one also has its stored answers."""
    files = CorpusFiles(corpus)
    queries = sampled(read_lines(files.queries, Query), job.sample, job.seed)
    exported = job.source.answers

    if exported:

        def open_file() -> Ask:
            answers = {answer.id: answer for answer in importer.from_file(exported, queries)}
            return lambda query, repeat: answers[query.id]

        return AskedSystem(corpus, job.system, queries, open_file, job.repeats)

    def open_live() -> Ask:
        system = _Retried(job)
        return lambda query, repeat: importer.from_live(system, query)

    source = job.source.model_dump(mode="json", exclude=set(LIMITS))
    store = AnswerStore(corpus, job.system, digest([job.code, source, Library(files).manifest.content]))
    store.remove_outdated()
    slots = Slots(lambda: job.source.concurrency or USUAL_CONCURRENCY)
    return AskedSystem(corpus, job.system, queries, open_live, job.repeats, store, slots)
