"""Puts a corpus's questions to one system."""

from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.datasets.sampling import sampled
from trailbench.documents.library import Library
from trailbench.engine.answering import answer_all, answerer, only
from trailbench.layout import ADMITTED, CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.records.answers import Query
from trailbench.storage import read_json, read_lines, write_lines
from trailbench.systems.base.system import Bench


def main(
    corpus: str,
    system: str,
    settings: SystemSettings,
    model: ChatModel,
    runtime: Runtime,
    sample: int | None,
    seed: int,
    timed_alone: int,
    rationed: bool,
) -> list[str]:
    files, models = CorpusFiles(corpus), Models(runtime)
    chat = models.chat("answer", model)
    answer = answerer(system, Bench(Library(files), settings, models), chat)
    if rationed:
        answer = only(read_json(ADMITTED, dict[str, set[str]])[corpus], answer)
    queries = sampled(read_lines(files.queries, Query), sample, seed)
    answers = answer_all(queries, answer, chat, timed_alone, f"{corpus}: {system} answers")
    write_lines(files.answers(system), answers)
    return [line.status for line in answers]


if __name__ == "__main__":
    run(main)
