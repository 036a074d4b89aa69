"""Whether trails shorten later hunts."""

from pathlib import Path

from trailbench.config.settings import Settings
from trailbench.engine.needs import Needs, runtime_for
from trailbench.errors import TrailbenchError
from trailbench.experiments.experiment import Context, Experiment, Job, Step
from trailbench.experiments.trails.metrics import cross_talk, hop_fall
from trailbench.experiments.trails.records import SYSTEMS
from trailbench.experiments.trails.subjects import walk_trails
from trailbench.experiments.trails.tables import trail_tables
from trailbench.layout import CURVES, CorpusFiles


def walking(context: Context, corpus: str, system: str) -> Job:
    settings, needs = context.settings, Needs(system, context.settings)
    roles = {} if needs.retrieves else {"answer": needs.config.models.answer}
    if roles and settings.judge:
        roles["judge"] = settings.judge
    models = [*roles.values(), *needs.search_models]
    arguments = {
        "corpus": corpus,
        "system": system,
        "settings": needs.settings,
        "trails": settings.trails,
        "models": roles,
        "tolerance": settings.tolerance,
        "sample": (settings.trails.sample or settings.sample) if roles else None,
        "seed": settings.seed,
        "runtime": runtime_for(settings, models),
    }
    return Job(arguments, [*context.inputs_of(corpus, system), CorpusFiles(corpus).questions], models)


def hunts(settings: Settings) -> list[Path]:
    if not (systems := [name for name in settings.systems if name in SYSTEMS]):
        raise TrailbenchError(f"The trails experiment needs {' or '.join(SYSTEMS)} among the `systems`.")
    corpora = map(CorpusFiles, settings.evaluate)
    return [path for files in corpora for path in (files.questions, *map(files.trails, systems))]


EXPERIMENT = Experiment(
    "trails",
    "trails",
    [Step("walk_trails", lambda settings: [CorpusFiles("{corpus}").trails("{system}")], walking, walk_trails)],
    hunts,
    trail_tables,
    outputs=lambda settings: [CURVES],
    metrics={"hop_fall": hop_fall, "cross_talk": cross_talk},
    check=hunts,
)
