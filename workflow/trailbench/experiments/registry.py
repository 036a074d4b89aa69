"""Every experiment, found by its folder."""

import pkgutil
from importlib import import_module

from trailbench import experiments
from trailbench.analysis.criteria.metrics import METRICS, Metrics
from trailbench.analysis.rows import table_names
from trailbench.analysis.tables import TABLE_NAMES
from trailbench.config.settings import Settings
from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.experiments.experiment import Experiment

_PACKAGES = [f"{experiments.__name__}.{each.name}" for each in pkgutil.iter_modules(experiments.__path__) if each.ispkg]
EXPERIMENT_MODULES = [f"{package}.declaration" for package in _PACKAGES]
EXPERIMENTS: dict[str, Experiment] = {
    each.name: each for each in (import_module(name).EXPERIMENT for name in EXPERIMENT_MODULES)
}
EXPERIMENT_TABLES = dict(zip(EXPERIMENTS, map(table_names, _PACKAGES), strict=True))
EVERY_TABLE = [*TABLE_NAMES, *(name for names in EXPERIMENT_TABLES.values() for name in names)]
EVERY_METRIC: Metrics = {
    **METRICS,
    **{name: how for each in EXPERIMENTS.values() for name, how in each.metrics.items()},
}


def included(settings: Settings) -> list[Experiment]:
    """Those in the run's report."""
    optional = [name for name, each in EXPERIMENTS.items() if each.needed is None]
    for name in settings.experiments:
        if name not in optional:
            raise TrailbenchError(f"experiments: there is none named `{name}`. {suggest(name, optional)}")
    needed = [each for each in EXPERIMENTS.values() if each.needed and each.needed(settings)]
    return [*(EXPERIMENTS[name] for name in settings.experiments), *needed]
