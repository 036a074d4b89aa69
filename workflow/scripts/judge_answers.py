"""Judges one system's answers."""

from trailbench.config.roles import ChatModel, Runtime
from trailbench.judging.judge import judge
from trailbench.layout import CorpusFiles
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.records.answers import Answer
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_lines
from trailbench.text.languages import Language


def main(
    corpus: str, system: str, model: ChatModel | None, tolerance: float, language: Language, runtime: Runtime
) -> list[str]:
    files = CorpusFiles(corpus)
    chat = Models(runtime).chat("judge", model) if model else None
    questions = {question.id: question for question in read_lines(files.questions, Question)}
    judgments = in_flight(
        read_lines(files.answers(system), Answer),
        lambda answer: judge(questions[answer.id], answer, chat, tolerance, language),
        chat.slots if chat else lambda: 1,
        f"{corpus}: judging {system}",
    )
    write_lines(files.judgments(system), judgments)
    return [line.status for line in judgments]


if __name__ == "__main__":
    run(main)
