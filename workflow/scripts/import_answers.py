"""Writes the answers of a team's own system, from its file, its function or its URL."""

from trailbench.datasets.own.answers import Importer
from trailbench.documents.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.pipeline.runner.own_systems import OwnJob, own_system
from trailbench.pipeline.runner.queue import Runner
from trailbench.pipeline.runner.stopping import UntilDone
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_lines


def main(corpus: str, job: OwnJob) -> list[str]:
    files = CorpusFiles(corpus)
    importer = Importer(read_lines(files.questions, Question), Library(files).listed)
    tasks = Runner([own_system(corpus, job, importer)]).run(UntilDone(), f"{corpus}: {job.system} answers")
    answers = [task.answer for task in tasks if task.answer]
    write_lines(files.import_notes(job.system), importer.notes(answers))
    write_lines(files.answers(job.system), answers)
    return [answer.status for answer in answers]


if __name__ == "__main__":
    run(main)
