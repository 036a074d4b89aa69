"""Scoring the answers of the runner's tasks with a list of scorers."""

from collections import defaultdict
from collections.abc import Sequence

from trailbench.config.roles import ChatModel
from trailbench.config.scorers import ScorerEntry
from trailbench.config.strict import Strict
from trailbench.judging.scorer import HARNESS, ScoringContext, apply_scorer
from trailbench.judging.scorer_registry import CORRECTNESS, load_scorer
from trailbench.layout import CorpusFiles
from trailbench.models.chat import Chat
from trailbench.models.concurrency import Slots
from trailbench.models.verifier import Verifier
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.tasks import Task
from trailbench.records.answers import Answer
from trailbench.records.gold import Question
from trailbench.records.scores import AnswerScore
from trailbench.storage import read_lines
from trailbench.text.languages import Language


class ScoringJob(Strict):
    """All that the scores of one corpus's answers follow from."""

    corpus: str
    scorers: list[ScorerEntry]
    only_without_gold: bool
    """Whether a question with a gold answer is scored by correctness alone."""
    models: dict[str, ChatModel]
    """The judge and the verifier, by role, if the scorers use them."""
    tolerance: float
    language: Language


class Scoring:
    """Scores answers on the corpora of these jobs, which all have the same models."""

    def __init__(self, jobs: Sequence[ScoringJob], chats: ChatSlots) -> None:
        self._jobs = {job.corpus: job for job in jobs}
        self.questions: dict[tuple[str, str], Question] = {}
        """By corpus and id."""
        for job in jobs:
            for question in read_lines(CorpusFiles(job.corpus).questions, Question):
                self.questions[job.corpus, question.id] = question
        self.other_answers: dict[tuple[str, str], list[Answer]] = defaultdict(list)
        """The answers to each question of systems that are not being scored, for a scorer that uses them all."""

        models = jobs[0].models
        self._judge = chats.chat("judge", models["judge"]) if "judge" in models else None
        self._verifier: Verifier | Chat | None = None
        if "verifier" in models and models["verifier"].backend == "transformers":
            self._verifier = Verifier(models["verifier"], chats.models.runtime)
        elif "verifier" in models:
            self._verifier = chats.chat("verifier", models["verifier"])
        self._judge_slots = chats.slots(self._judge) if self._judge else Slots()
        self._verifier_slots = chats.slots(self._verifier) if isinstance(self._verifier, Chat) else Slots()
        self.slots = {self._judge_slots, self._verifier_slots} if self._verifier else {self._judge_slots}

    def score(self, tasks: Sequence[Task]) -> None:
        """Fill in the scores of the answered tasks of one question."""
        job = self._jobs[tasks[0].system.corpus]
        question = self.questions[tasks[0].question_key]
        scorers = job.scorers
        if job.only_without_gold and question.answer is not None:
            scorers = [entry for entry in scorers if entry == CORRECTNESS]

        answers = [task.answer for task in tasks if task.answer]
        all_answers = [*answers, *self.other_answers[tasks[0].question_key]]
        for task, answer in zip(tasks, answers, strict=True):
            task.scores = [self._apply(entry, job, question, answer, all_answers) for entry in scorers]

    def _apply(
        self, entry: ScorerEntry, job: ScoringJob, question: Question, answer: Answer, all_answers: list[Answer]
    ) -> AnswerScore:
        """Apply one scorer, which gets only what it says that it uses."""
        scorer = load_scorer(entry)
        context = ScoringContext(
            job.language,
            job.tolerance,
            judge=self._judge if scorer.uses_judge else None,
            verifier=self._verifier if scorer.uses_verifier else None,
            all_answers=all_answers if scorer.uses_all_answers else (),
        )
        if any(other.status == "budget_exhausted" for other in context.all_answers):
            reason = "the budget ran out before every system had answered"
            return AnswerScore(answer.id, str(entry), None, HARNESS, reason, "budget_exhausted", repeat=answer.repeat)
        with (self._verifier_slots if scorer.uses_verifier else self._judge_slots).taken():
            return apply_scorer(str(entry), scorer, question, answer, context)
