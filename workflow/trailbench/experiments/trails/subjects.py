"""Setting the experiment up for the scout, or for the agent."""

from collections.abc import Callable
from functools import cache

from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.experiments.trails.hunters import Hunter, Navigating, Result, Scouting
from trailbench.experiments.trails.passes import Grade, Subject, load_asked, run_passes
from trailbench.experiments.trails.settings import TrailSettings
from trailbench.judging.judge import judge
from trailbench.layout import CorpusFiles
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.records.gold import Question
from trailbench.storage import write_lines
from trailbench.systems.base.system import Components


def scout(components: Components) -> Subject:
    hunter = Scouting(components)
    return Subject(
        lambda number: (lambda seed: hunter, lambda: 1), lambda hunts: [_by_evidence(*each) for each in hunts]
    )


def agent(components: Components, answer: ChatModel, judge_model: ChatModel | None, tolerance: float) -> Subject:
    def hunters(number: int) -> tuple[Callable[[int], Hunter], Callable[[], int]]:
        # Opened anew for each pass, since the judge may have taken the card since the last.
        chat = cache(
            lambda model_seed: components.models.chat("answer", answer.model_copy(update={"seed": model_seed}))
        )
        opened = []

        @cache
        def hunter(seed: int) -> Hunter:
            # A model that samples does so afresh in each pass, and the control shows how much that alone changes.
            samples = answer.temperature != 0
            opened.append(chat((answer.seed or 0) + 1000 * seed + 10 * number if samples else answer.seed))
            return Navigating(components, opened[-1])

        return hunter, lambda: opened[-1].slots() if opened else 1

    def grade(hunts: list[tuple[Question, Result]]) -> list[Grade]:
        chat = components.models.chat("judge", judge_model) if judge_model else None

        def one(hunt: tuple[Question, Result]) -> Grade:
            if hunt[0].answer is None:
                return _by_evidence(*hunt)
            judgment = judge(hunt[0], hunt[1].answer, chat, tolerance, components.library.language)
            return judgment.verdict == "correct", judgment.status

        return in_flight(hunts, one, chat.slots if chat else lambda: 1)

    return Subject(hunters, grade)


def _by_evidence(question: Question, result: Result) -> Grade:
    return set(question.evidence or []) <= set(question.as_gold(result.answer.read)), "ok"


def walk_trails(
    corpus: str,
    system: str,
    settings: SystemSettings,
    trails: TrailSettings,
    models: dict[str, ChatModel],
    tolerance: float,
    sample: int | None,
    seed: int,
    runtime: Runtime,
) -> list[str]:
    files = CorpusFiles(corpus)
    settings = settings.model_copy(update={"citations": settings.citations or trails.signal == "cited"})
    components = Components(Library(files), settings, Models(runtime))
    subject = agent(components, models["answer"], models.get("judge"), tolerance) if models else scout(components)
    hunts = list(run_passes(subject, components.forest, load_asked(files, sample, seed), trails, seed))
    write_lines(files.trails(system), hunts)
    return [hunt.status for hunt in hunts]
