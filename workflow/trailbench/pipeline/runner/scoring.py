"""Scoring the answers of the runner's tasks with a list of scorers."""

from collections.abc import Sequence

from trailbench.config.roles import ChatModel
from trailbench.config.strict import Strict
from trailbench.judging.scorer import ScoringContext, apply_scorer
from trailbench.judging.scorer_registry import load_scorer
from trailbench.layout import CorpusFiles
from trailbench.models.concurrency import Slots
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.tasks import Task
from trailbench.records.gold import Question
from trailbench.storage import read_lines
from trailbench.text.languages import Language


class ScoringJob(Strict):
    """All that the scores of one corpus's answers follow from."""

    corpus: str
    scorers: list[str]
    judge: ChatModel | None
    tolerance: float
    language: Language


class Scoring:
    """Scores answers on the corpora of these jobs. All have the same judge."""

    def __init__(self, jobs: Sequence[ScoringJob], chats: ChatSlots) -> None:
        self._jobs = {job.corpus: job for job in jobs}
        judge = next((job.judge for job in jobs if job.judge), None)
        self._judge = chats.chat("judge", judge) if judge else None
        self.slots = chats.slots(self._judge) if self._judge else Slots()
        self.questions: dict[tuple[str, str], Question] = {}
        """By corpus and id."""
        for job in jobs:
            for question in read_lines(CorpusFiles(job.corpus).questions, Question):
                self.questions[job.corpus, question.id] = question

    def score(self, tasks: Sequence[Task]) -> None:
        """Fill in the scores of the answered tasks of one question."""
        job = self._jobs[tasks[0].system.corpus]
        question = self.questions[tasks[0].question_key]
        for task in tasks:
            assert task.answer is not None
            scores = []
            for name in job.scorers:
                context = ScoringContext(job.language, job.tolerance, self._judge)
                with self.slots.taken():
                    scores.append(apply_scorer(name, load_scorer(name), question, task.answer, context))
            task.scores = scores
