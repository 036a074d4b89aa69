"""Writes one system's answers to a corpus's questions. It asks those that are not yet in the store."""

from trailbench.config.roles import Runtime
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.runner.jobs import AnswerJob, asked_system
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.queue import Runner
from trailbench.pipeline.runner.stopping import UntilDone
from trailbench.storage import write_lines


def main(corpus: str, job: AnswerJob, runtime: Runtime) -> list[str]:
    system = asked_system(corpus, job, ChatSlots(Models(runtime)))
    tasks = Runner([system]).run(UntilDone(), f"{corpus}: {job.system} answers")
    write_lines(CorpusFiles(corpus).answers(job.system), [task.answer for task in tasks])
    return [status for task in tasks for status in task.statuses]


if __name__ == "__main__":
    run(main)
