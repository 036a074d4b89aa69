"""Puts a corpus's questions to one system."""

from trailbench.layout import CorpusFiles
from trailbench.pipeline.answer_jobs import AnswerJob, run_job
from trailbench.pipeline.job import run
from trailbench.storage import write_lines


def main(job: AnswerJob) -> list[str]:
    answers = run_job(job)
    write_lines(CorpusFiles(job.corpus).answers(job.system), answers)
    return [line.status for line in answers]


if __name__ == "__main__":
    run(main)
