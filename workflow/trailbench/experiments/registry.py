"""Every experiment, found by its folder."""

import pkgutil
from importlib import import_module
from itertools import chain

from trailbench import experiments
from trailbench.analysis.criteria.metrics import METRICS, Metrics
from trailbench.analysis.rows import table_names
from trailbench.analysis.tables import TABLE_NAMES
from trailbench.config.settings import Settings
from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.experiments.experiment import Experiment

_FOLDERS = [module.name for module in pkgutil.iter_modules(experiments.__path__) if module.ispkg]
_PACKAGES = [f"{experiments.__name__}.{folder}" for folder in _FOLDERS]
EXPERIMENT_MODULES = [f"{package}.declaration" for package in _PACKAGES]
_DECLARED: list[Experiment] = [import_module(module).EXPERIMENT for module in EXPERIMENT_MODULES]

EXPERIMENTS = {experiment.name: experiment for experiment in _DECLARED}
EXPERIMENT_TABLES = {name: table_names(package) for name, package in zip(EXPERIMENTS, _PACKAGES, strict=True)}
EVERY_TABLE = [*TABLE_NAMES, *chain.from_iterable(EXPERIMENT_TABLES.values())]
_EXPERIMENT_METRICS = {name: metric for experiment in _DECLARED for name, metric in experiment.metrics.items()}
EVERY_METRIC: Metrics = {**METRICS, **_EXPERIMENT_METRICS}


def included(settings: Settings) -> list[Experiment]:
    """Return the experiments in the run's report: those that the config names, then those that its settings need."""
    optional = [name for name, experiment in EXPERIMENTS.items() if experiment.needed is None]
    for name in settings.experiments:
        if name not in optional:
            raise TrailbenchError(f"experiments: there is none named `{name}`. {suggest(name, optional)}")
    named = [EXPERIMENTS[name] for name in settings.experiments]
    needed = [experiment for experiment in EXPERIMENTS.values() if experiment.needed and experiment.needed(settings)]
    return [*named, *needed]
