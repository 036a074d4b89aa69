"""The step that synthesizes and verifies questions."""

from pathlib import Path

from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.datasets.question_sets import as_query, given_questions
from trailbench.datasets.sampling import sampled
from trailbench.engine.needs import Needs, runtime_for
from trailbench.experiments.experiment import Context, Experiment, ExperimentStep, Job
from trailbench.experiments.synthesis.rounds import synthesize_questions
from trailbench.experiments.synthesis.solvers import check_solvers
from trailbench.experiments.synthesis.tables import synthesis_corpora, synthesis_tables
from trailbench.layout import CorpusFiles

STYLE_EXAMPLES = 5
_FILES = CorpusFiles("{corpus}")


def _models(settings: Settings) -> list[Model]:
    """Return every model that synthesis may call: to write, judge, solve and search."""
    solving = [solver.chat_model(settings.writer) for solver in settings.synthesis.solvers]
    searching: list[Model] = []
    for system in settings.synthesis.systems:
        searching += Needs(system, settings).search_models
    return [settings.writer, settings.models.judge, *solving, *searching]


def _style_examples(settings: Settings, corpus: str) -> list[str]:
    """Return a few of a team's own questions, to set the writer's style."""
    if corpus not in settings.synthesized:
        return []
    questions = given_questions(corpus, settings.corpora[corpus], settings.cache)
    queries = [as_query(question, "corpus") for question in questions]
    return [query.text for query in sampled(queries, STYLE_EXAMPLES, settings.seed)]


def _synthesis_job(context: Context, corpus: str) -> Job:
    settings = context.settings
    systems = settings.synthesis.systems
    models = _models(settings)
    arguments = {
        "corpus": corpus,
        "scope": settings.corpora[corpus].scope,
        "language": settings.corpora[corpus].language,
        "settings": settings.synthesis,
        "systems": {system: Needs(system, settings).settings for system in systems},
        "writer": settings.writer,
        "answer": settings.writer,
        "judge": settings.models.judge,
        "tolerance": settings.tolerance,
        "seed": settings.seed,
        "examples": _style_examples(settings, corpus),
        "runtime": runtime_for(settings, models),
    }
    inputs: set[Path] = set()
    # Topics are taken from the trees, which are among the inputs of `tree_scout`.
    for system in ("tree_scout", *systems):
        inputs.update(context.inputs_of(corpus, system))
    # The corpus's queries may be made from this job's output.
    inputs.discard(CorpusFiles(corpus).queries)
    return Job(arguments, sorted(inputs), models, systems)


EXPERIMENT = Experiment(
    name="synthesis",
    target="synthesize",
    steps=[
        ExperimentStep(
            rule="synthesize_questions",
            outputs=lambda settings: [_FILES.candidates, _FILES.accepted_questions],
            job=_synthesis_job,
            run=synthesize_questions,
            priority="SYNTHESISING",
        )
    ],
    inputs=lambda settings: [CorpusFiles(corpus).candidates for corpus in synthesis_corpora(settings)],
    tabulate=synthesis_tables,
    outputs=lambda settings: [CorpusFiles(corpus).synthetic_questions for corpus in synthesis_corpora(settings)],
    needed=lambda settings: bool(settings.synthesized),
    check=lambda settings: check_solvers(settings.synthesis.solvers, settings.writer),
    models=_models,
)
