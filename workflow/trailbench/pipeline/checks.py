"""What is checked of a config before any work, beyond the shape of its settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from trailbench.analysis.frame import COLUMN_TYPES
from trailbench.config.roles import Model
from trailbench.config.scorers import ScorerEntry
from trailbench.config.settings import Settings
from trailbench.datasets.contents import Contents
from trailbench.datasets.own.answers import answer_rows
from trailbench.engine.needs import Needs, check_price
from trailbench.errors import TrailbenchError
from trailbench.experiments.experiment import Experiment
from trailbench.judging.scorer_registry import COMPLETENESS, FAITHFULNESS, load_scorer
from trailbench.systems.base.registry import load_function


def check_systems(settings: Settings, systems: Mapping[str, Needs], roles: Mapping[str, Model]) -> None:
    """Refuse a model whose price a budget would need, or that cannot do what its system asks of it."""
    for role, model in roles.items():
        check_price(settings, f"models.{role}", model)
    for name, needs in systems.items():
        needs.check_model(name)
        backends = {needs.config.models.answer.backend, settings.models.index.backend}
        if "pageindex" in needs.names and "transformers" in backends:
            raise TrailbenchError(
                "The pageindex system makes native tool calls, which the transformers backend does not serve. "
                "Give models.answer and models.index the backend vllm or endpoint."
            )


def check_experiments(settings: Settings, experiments: Iterable[Experiment]) -> None:
    """Refuse an experiment that cannot run with these settings."""
    for experiment in experiments:
        experiment.check(settings)
        for model in experiment.models(settings):
            check_price(settings, f"its role, or its place in `{experiment.name}`,", model)


def check_own_systems(settings: Settings, corpora: Mapping[str, Contents]) -> None:
    """Refuse a team's function that cannot be imported, or a file of answers that is unreadable or misplaced."""
    for name in settings.own_systems:
        source = settings.variants[name]
        if source.call:
            load_function(source.call)
        if not source.answers:
            continue
        answer_rows(source.answers)
        for corpus, contents in corpora.items():
            if any(Path(file.path).resolve() == source.answers.resolve() for file in contents.sources):
                raise TrailbenchError(
                    f"{source.answers} is among the documents of {corpus}, where systems would read it. Move it."
                )


def check_scorers(settings: Settings, scorers: Iterable[ScorerEntry]) -> None:
    """Refuse a scorer that cannot be loaded, whose name is taken, or that needs a judge where there is none."""
    for entry in scorers:
        is_rubric = not isinstance(entry, str)
        if str(entry) in COLUMN_TYPES or (is_rubric and str(entry) in (FAITHFULNESS, COMPLETENESS)):
            raise TrailbenchError(f"scorers: the name `{entry}` means something else in the tables. Choose another.")
        if load_scorer(entry).uses_judge and not settings.judge:
            raise TrailbenchError(f"scorers: `{entry}` needs a judge. Name a chat model as models.judge.")
