"""The step of the trail experiment."""

from pathlib import Path

from trailbench.config.roles import ChatModel
from trailbench.config.settings import Settings
from trailbench.engine.needs import Needs, runtime_for
from trailbench.errors import TrailbenchError
from trailbench.experiments.experiment import Context, Experiment, ExperimentStep, Job
from trailbench.experiments.trails.metrics import cross_talk, hop_fall
from trailbench.experiments.trails.records import SYSTEMS
from trailbench.experiments.trails.tables import trail_tables
from trailbench.experiments.trails.walking import walk_trails
from trailbench.layout import CURVES, CorpusFiles


def _walking_job(context: Context, corpus: str, system: str) -> Job:
    """Describe the job that runs every pass for one system. A system that only retrieves gets all the questions."""
    settings = context.settings
    needs = Needs(system, settings)
    chat_models: dict[str, ChatModel] = {}
    sample = None
    if not needs.retrieves:
        chat_models["answer"] = needs.config.models.answer
        if settings.judge:
            chat_models["judge"] = settings.judge
        sample = settings.trails.sample or settings.sample
    models = [*chat_models.values(), *needs.search_models]
    arguments = {
        "corpus": corpus,
        "system": system,
        "settings": needs.settings,
        "trails": settings.trails,
        "models": chat_models,
        "tolerance": settings.tolerance,
        "sample": sample,
        "seed": settings.seed,
        "runtime": runtime_for(settings, models),
    }
    inputs = [*context.inputs_of(corpus, system), CorpusFiles(corpus).questions]
    return Job(arguments, inputs, models)


def _table_inputs(settings: Settings) -> list[Path]:
    """Return the files of questions and of hunts. Raise if the run has no system that can follow trails."""
    systems = [name for name in settings.systems if name in SYSTEMS]
    if not systems:
        raise TrailbenchError(f"The trails experiment needs {' or '.join(SYSTEMS)} among the `systems`.")
    paths = []
    for corpus in settings.evaluate:
        files = CorpusFiles(corpus)
        paths.append(files.questions)
        paths += [files.trails(system) for system in systems]
    return paths


EXPERIMENT = Experiment(
    name="trails",
    target="trails",
    steps=[
        ExperimentStep(
            rule="walk_trails",
            outputs=lambda settings: [CorpusFiles("{corpus}").trails("{system}")],
            job=_walking_job,
            run=walk_trails,
        )
    ],
    inputs=_table_inputs,
    tabulate=trail_tables,
    outputs=lambda settings: [CURVES],
    metrics={"hop_fall": hop_fall, "cross_talk": cross_talk},
    check=_table_inputs,
)
