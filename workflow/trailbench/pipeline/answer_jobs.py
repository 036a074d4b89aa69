"""Jobs that put questions to a system, and how those at one endpoint keep it busy.

Each system has a job of its own, so that it reruns by itself, and such jobs take turns. So the first to run at an
endpoint also does the work of those that are waiting, in one queue, and leaves them their answers.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.strict import Strict
from trailbench.config.systems import SystemSettings
from trailbench.datasets.sampling import sampled
from trailbench.documents.library import Library
from trailbench.engine.answering import answer_together, answerer, only
from trailbench.errors import TrailbenchError
from trailbench.layout import ADMITTED, RUNTIME, CorpusFiles
from trailbench.models.chat import Chat
from trailbench.models.pool import Models
from trailbench.records.answers import Answer, Query
from trailbench.storage import digest, read_json, read_lines, write_json, write_lines
from trailbench.systems.base.system import Components

WAITING = RUNTIME / "answering"
USUALLY_ALONE = 3


class AnswerJob(Strict):
    corpus: str
    system: str
    settings: SystemSettings
    model: ChatModel
    runtime: Runtime
    sample: int | None
    seed: int
    timed_alone: int | None
    rationed: bool
    one_call: bool

    @property
    def note(self) -> Path:
        return WAITING / f"{digest([self.corpus, self.system])[:32]}.json"


def note_waiting(jobs: Iterable[tuple[AnswerJob, list[Path]]]) -> None:
    """At the start of a run: the jobs that it will run, each with its inputs."""
    for job, inputs in jobs:
        if job.model.backend == "endpoint" and not job.rationed:
            write_json(job.note, (job.model_dump_json(), list(map(str, inputs))))


def run_job(job: AnswerJob) -> list[Answer]:
    waiting = _waiting(job)
    stashes = {note: _stash(note, inputs) for note, (_, inputs) in waiting.items()}
    if (mine := stashes.get(job.note)) and mine.exists():
        return read_lines(mine, Answer)
    models = Models(job.runtime)
    chat = models.chat("answer", job.model)
    work = {job.note: _work(job, models, chat)}
    for note, (other, _) in waiting.items() if job.note in waiting else ():
        if note != job.note and (stash := stashes[note]) and not stash.exists():
            with suppress(TrailbenchError):  # its own job will say what is wrong with it
                work[note] = _work(other, models, chat)
    # Agents go first, so that the run does not end on their long questions.
    order = sorted(work, key=lambda note: note in waiting and waiting[note][0].one_call)
    alone = job.timed_alone if job.timed_alone is not None else USUALLY_ALONE * (job.model.backend != "endpoint")
    label = f"{job.corpus}: {job.system} answers" + f", and {len(work) - 1} more" * (len(work) > 1)
    answers = dict(zip(order, answer_together([work[note] for note in order], chat, alone, label), strict=True))
    for note, found in answers.items():
        if stash := stashes.get(note):
            write_lines(stash, found)
    return answers[job.note]


def _waiting(job: AnswerJob) -> dict[Path, tuple[AnswerJob, list[str]]]:
    """Those of the same model, this one included."""
    noted = {note: read_json(note, tuple[str, list[str]]) for note in sorted(WAITING.glob("[!.]*.json"))}
    jobs = {note: (AnswerJob.model_validate_json(text), inputs) for note, (text, inputs) in noted.items()}
    return {note: each for note, each in jobs.items() if each[0].model == job.model}


def _stash(note: Path, inputs: list[str]) -> Path | None:
    """Where answers are left that were made from the inputs as they now are. None if one is yet to be made."""
    try:
        return note.with_suffix(f".{digest([Path(name).stat().st_mtime_ns for name in inputs])[:16]}.jsonl")
    except FileNotFoundError:
        return None


def _work(job: AnswerJob, models: Models, chat: Chat) -> tuple[list[Query], Callable[[Query], Answer]]:
    files = CorpusFiles(job.corpus)
    answer = answerer(job.system, Components(Library(files), job.settings, models), chat)
    if job.rationed:
        answer = only(read_json(ADMITTED, dict[str, set[str]])[job.corpus], answer)
    return sampled(read_lines(files.queries, Query), job.sample, job.seed), answer
