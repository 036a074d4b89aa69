"""The job of the trail experiment: setting up the scout or the agent, and running its passes."""

from functools import cache, partial

from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.experiments.trails.drivers import AgentDriver, HuntDriver, HuntResult, ScoutDriver
from trailbench.experiments.trails.passes import HuntGrade, PassDrivers, SystemUnderTest, load_asked, run_passes
from trailbench.experiments.trails.settings import TrailSettings
from trailbench.judging.judge import judge
from trailbench.layout import CorpusFiles
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.records.gold import Question
from trailbench.storage import write_lines
from trailbench.systems.base.system import Components

# These space out the seeds of a model that samples, so that each seed of the experiment and each pass has its own.
SEED_STRIDE = 1000
PASS_STRIDE = 10


def scout_under_test(components: Components) -> SystemUnderTest:
    """Set up `forest_scout`, which hunts for one question at a time and is graded by the pages that it reads."""
    driver = ScoutDriver(components)

    def start_pass(pass_number: int) -> PassDrivers:
        return PassDrivers(for_seed=lambda seed: driver, slots=lambda: 1)

    def grade_all(hunts: list[tuple[Question, HuntResult]]) -> list[HuntGrade]:
        return [_grade_by_evidence(question, result) for question, result in hunts]

    return SystemUnderTest(start_pass, grade_all)


def agent_under_test(
    components: Components, answer_model: ChatModel, judge_model: ChatModel | None, tolerance: float
) -> SystemUnderTest:
    """Set up the `forest` agent, which is graded by its answers."""
    return SystemUnderTest(
        start_pass=partial(_agent_drivers, components, answer_model),
        grade=partial(_grade_answers, components, judge_model, tolerance),
    )


def _agent_drivers(components: Components, model: ChatModel, pass_number: int) -> PassDrivers:
    """Return the agent's drivers for one pass. Chats are opened anew, as the judge may have taken the GPU."""
    chats_in_use: list[Chat] = []

    @cache
    def open_chat(model_seed: int | None) -> Chat:
        return components.models.chat("answer", model.model_copy(update={"seed": model_seed}))

    @cache
    def driver_for(seed: int) -> HuntDriver:
        chat = open_chat(_model_seed(model, seed, pass_number))
        chats_in_use.append(chat)
        return AgentDriver(components, chat)

    def slots() -> int:
        return chats_in_use[-1].slots() if chats_in_use else 1

    return PassDrivers(driver_for, slots)


def _model_seed(model: ChatModel, seed: int, pass_number: int) -> int | None:
    """Return the model's seed for one pass.

    A model that samples does so afresh in each pass, and the control shows how much that alone changes.
    """
    if model.temperature == 0:
        return model.seed
    return (model.seed or 0) + SEED_STRIDE * seed + PASS_STRIDE * pass_number


def _grade_answers(
    components: Components, judge_model: ChatModel | None, tolerance: float, hunts: list[tuple[Question, HuntResult]]
) -> list[HuntGrade]:
    """Judge the answers of one pass. A question with no gold answer is graded by the pages that were read."""
    chat = components.models.chat("judge", judge_model) if judge_model else None

    def grade(hunt: tuple[Question, HuntResult]) -> HuntGrade:
        question, result = hunt
        if question.answer is None:
            return _grade_by_evidence(question, result)
        judgment = judge(question, result.answer, chat, tolerance, components.library.language)
        return HuntGrade(judgment.verdict == "correct", judgment.status)

    def slots() -> int:
        return chat.slots() if chat else 1

    return in_flight(hunts, grade, slots)


def _grade_by_evidence(question: Question, result: HuntResult) -> HuntGrade:
    """Grade a hunt as right if it read every gold page."""
    read = set(question.as_gold(result.answer.read))
    return HuntGrade(read.issuperset(question.evidence or []), "ok")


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
    """Run the experiment for one system on one corpus, write its hunts, and return how each ended.

    `models` holds the agent's chat models by role, and is empty for the scout.
    """
    files = CorpusFiles(corpus)
    citations = settings.citations or trails.signal == "cited"
    settings = settings.model_copy(update={"citations": citations})
    components = Components(Library(files), settings, Models(runtime))
    if models:
        under_test = agent_under_test(components, models["answer"], models.get("judge"), tolerance)
    else:
        under_test = scout_under_test(components)
    hunts = list(run_passes(under_test, components.forest, load_asked(files, sample, seed), trails, seed))
    write_lines(files.trails(system), hunts)
    return [hunt.status for hunt in hunts]
