"""How an experiment is declared. An experiment is a folder here whose `declaration.py` defines `EXPERIMENT`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from trailbench.analysis.criteria.metrics import Metrics
from trailbench.config.roles import Model
from trailbench.config.settings import Settings


@dataclass(frozen=True)
class Context:
    """What an experiment knows of the run."""

    settings: Settings
    inputs_of: Callable[[str, str], list[Path]]
    """Given a corpus and a system, returns the files that the system searches."""


@dataclass(frozen=True)
class Job:
    """The arguments of one run of a step, and everything else that its output depends on."""

    arguments: dict[str, object]
    inputs: Sequence[Path] = ()
    models: Sequence[Model] = ()
    systems: Sequence[str] = ()
    """The systems that the job loads by name, so that a change to one reruns the job."""
    content: str = ""
    """A hash of any files of the user's that the job reads."""


@dataclass(frozen=True, eq=False)
class ExperimentStep:
    """A Snakemake rule. Its outputs may hold the wildcards {corpus} and {system}, which `job` takes as keywords."""

    rule: str
    outputs: Callable[[Settings], list[Path]]
    job: Callable[..., Job]
    """Takes a `Context` and the wildcards."""
    run: Callable[..., Iterable[str] | None]
    """Takes the job's arguments, and returns how each piece of work ended."""
    priority: str = "EXPERIMENTING"
    """The name of a member of the pipeline's `Priority`."""


@dataclass(frozen=True)
class Experiment:
    """An experiment's rules, and how their outputs become tables.

    Its section of the report is resources/report/NAME.md.j2, and its tables are those that its folder declares.
    """

    name: str
    target: str
    """The Snakemake target that runs the experiment alone."""
    steps: Sequence[ExperimentStep]
    inputs: Callable[[Settings], list[Path]]
    """Returns the files that `tabulate` reads."""
    tabulate: Callable[[Settings], Iterable[Struct]]
    outputs: Callable[[Settings], list[Path]] = lambda settings: []
    """Returns any other files that are written along with the tables."""
    metrics: Metrics = field(default_factory=dict)
    needed: Callable[[Settings], bool] | None = None
    """Says whether a run includes the experiment. If None, the config's `experiments` decides."""
    check: Callable[[Settings], object] = lambda settings: None
    """Raises if the experiment could not run with the settings."""
    models: Callable[[Settings], list[Model]] = lambda settings: []
    """Returns the models that the experiment may call beyond the run's own."""
