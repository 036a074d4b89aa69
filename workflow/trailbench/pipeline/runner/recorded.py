"""A system whose answers are in its file already, and are only to be scored."""

from trailbench.config.roles import Runtime
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.queue import Runner
from trailbench.pipeline.runner.scoring import Scoring, ScoringJob
from trailbench.pipeline.runner.stopping import UntilDone
from trailbench.pipeline.runner.tasks import Ask, AskedSystem
from trailbench.records.answers import Answer, Query
from trailbench.records.scores import AnswerScore
from trailbench.storage import read_lines


def recorded_system(corpus: str, name: str) -> AskedSystem:
    """Return a system that gives the answers of `answers/NAME.jsonl`."""
    files = CorpusFiles(corpus)
    answers = {(answer.id, answer.repeat): answer for answer in read_lines(files.answers(name), Answer)}
    queries = [query for query in read_lines(files.queries, Query) if (query.id, 1) in answers]
    repeats = max((repeat for _, repeat in answers), default=1)

    def open_system() -> Ask:
        return lambda query, repeat: answers[query.id, repeat]

    return AskedSystem(corpus, name, queries, open_system, repeats)


def score_recorded(system: str, others: list[str], job: ScoringJob, runtime: Runtime) -> list[AnswerScore]:
    """Return every score of a system's recorded answers, in their order. A scorer may also see those of `others`."""
    scoring = Scoring([job], ChatSlots(Models(runtime)))
    for other in others:
        for answer in read_lines(CorpusFiles(job.corpus).answers(other), Answer):
            scoring.other_answers[job.corpus, answer.id].append(answer)
    runner = Runner([recorded_system(job.corpus, system)], scoring)
    tasks = runner.run(UntilDone(), f"{job.corpus}: scoring {system}")
    return [score for task in tasks for score in task.scores or []]
