"""Verified synthetic questions."""

from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.datasets.question_sets import as_query, given_questions
from trailbench.datasets.sampling import sampled
from trailbench.engine.needs import Needs, runtime_for
from trailbench.experiments.experiment import Context, Experiment, ExperimentStep, Job
from trailbench.experiments.synthesis.rounds import synthesize_questions
from trailbench.experiments.synthesis.solvers import check_solvers
from trailbench.experiments.synthesis.tables import synthesis_tables, synthesized
from trailbench.layout import CorpusFiles

EXAMPLES = 5
_FILES = CorpusFiles("{corpus}")


def models_of(settings: Settings) -> list[Model]:
    models, synthesis = settings.models, settings.synthesis
    solving = [solver.chat_model(settings.writer) for solver in synthesis.solvers]
    searching = [model for system in synthesis.systems for model in Needs(system, settings).search_models]
    return [settings.writer, models.judge, *solving, *searching]


def _examples(settings: Settings, corpus: str) -> list[str]:
    """Some of a team's own questions, to set the style."""
    own = given_questions(corpus, settings.corpora[corpus], settings.cache) if corpus in settings.synthesized else []
    return [query.text for query in sampled([as_query(each, "corpus") for each in own], EXAMPLES, settings.seed)]


def writing(context: Context, corpus: str) -> Job:
    settings, systems, models = context.settings, context.settings.synthesis.systems, models_of(context.settings)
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
        "examples": _examples(settings, corpus),
        "runtime": runtime_for(settings, models),
    }
    inputs = {path for system in ("tree_scout", *systems) for path in context.inputs_of(corpus, system)}
    return Job(arguments, sorted(inputs - {CorpusFiles(corpus).queries}), models, systems)


EXPERIMENT = Experiment(
    "synthesis",
    "synthesize",
    [
        ExperimentStep(
            "synthesize_questions",
            lambda settings: [_FILES.candidates, _FILES.accepted_questions],
            writing,
            synthesize_questions,
            "SYNTHESISING",
        )
    ],
    lambda settings: [CorpusFiles(corpus).candidates for corpus in synthesized(settings)],
    synthesis_tables,
    outputs=lambda settings: [CorpusFiles(corpus).synthetic_questions for corpus in synthesized(settings)],
    needed=lambda settings: bool(settings.synthesized),
    check=lambda settings: check_solvers(settings.synthesis.solvers, settings.writer),
    models=models_of,
)
