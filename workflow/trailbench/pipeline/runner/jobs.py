"""What a rule tells the runner of a system, and how the runner gets from that to a system that it can ask."""

from collections.abc import Sequence

from trailbench.config.roles import PLUMBING, ChatModel
from trailbench.config.strict import Strict
from trailbench.config.systems import SystemSettings
from trailbench.datasets.sampling import sampled
from trailbench.documents.library import Library
from trailbench.engine.answering import answerer
from trailbench.layout import CorpusFiles
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.store import AnswerStore
from trailbench.pipeline.runner.tasks import Ask, AskedSystem
from trailbench.records.answers import Query
from trailbench.storage import digest, file_digest, read_lines
from trailbench.systems.base.system import Components


class AnswerJob(Strict):
    """All that the answers of one of trailbench's systems follow from."""

    system: str
    settings: SystemSettings
    model: ChatModel
    inputs: list[str]
    """The files in a corpus's folder that change whenever the system's pages or indexes do."""
    code: str
    sample: int | None
    seed: int
    repeats: int
    most_calls: int
    timed_alone: int

    def key(self, files: CorpusFiles) -> str:
        """Hash the system's code, settings and inputs, without what cannot change an answer, such as an address."""
        plumbing = {"embedding": PLUMBING, "reranker": PLUMBING}
        settings = self.settings.model_dump(mode="json", exclude=plumbing)
        model = self.model.model_dump(mode="json", exclude=PLUMBING)
        paths = [files.root / name for name in self.inputs]
        contents = [file_digest(path) for path in paths if path.exists()]  # not every corpus has tables
        return digest([self.code, settings, model, contents])


def asked_system(corpus: str, job: AnswerJob, chats: ChatSlots) -> AskedSystem:
    """Return one of trailbench's systems, with the corpus's questions and its stored answers."""
    files = CorpusFiles(corpus)
    store = AnswerStore(corpus, job.system, job.key(files))
    store.remove_outdated()
    return system_to_ask(corpus, job, chats, read_lines(files.queries, Query), store)


def system_to_ask(
    corpus: str, job: AnswerJob, chats: ChatSlots, queries: Sequence[Query], store: AnswerStore | None
) -> AskedSystem:
    """Return a system for these questions. With no store it also searches anew, and so relies on no earlier job."""
    chat = chats.chat("answer", job.model)

    def open_system() -> Ask:
        components = Components(Library(CorpusFiles(corpus)), job.settings, chats.models)
        by_repeat = {
            repeat: answerer(job.system, components, chat.for_repeat(repeat), replay=store is not None)
            for repeat in range(1, job.repeats + 1)
        }
        return lambda query, repeat: by_repeat[repeat](query)

    return AskedSystem(
        corpus,
        job.system,
        sampled(queries, job.sample, job.seed),
        open_system,
        repeats=job.repeats,
        store=store,
        slots=chats.slots(chat),
        chat=chat,
        most_calls=job.most_calls,
        timed_alone=job.timed_alone,
    )
