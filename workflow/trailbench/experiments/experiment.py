"""What an experiment declares. It is a folder here whose `declaration.py` defines `EXPERIMENT`."""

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
    """The files that a system searches, for a corpus and a system."""


@dataclass(frozen=True)
class Job:
    arguments: dict[str, object]
    inputs: Sequence[Path] = ()
    models: Sequence[Model] = ()
    systems: Sequence[str] = ()
    """Those that it loads by name, so that a change to one reruns it."""
    content: str = ""
    """A hash of any files of the user's that it reads."""


@dataclass(frozen=True, eq=False)
class Step:
    """A Snakemake rule. Its outputs may hold the wildcards {corpus} and {system}, which `job` takes as keywords."""

    rule: str
    outputs: Callable[[Settings], list[Path]]
    job: Callable[..., Job]
    run: Callable[..., Iterable[str] | None]
    """Takes the job's arguments, and returns how each piece of work ended."""
    priority: str = "EXPERIMENTING"


@dataclass(frozen=True)
class Experiment:
    """Its section of the report is resources/report/NAME.md.j2, and its tables are those that its folder declares."""

    name: str
    target: str
    steps: Sequence[Step]
    inputs: Callable[[Settings], list[Path]]
    """Of `tabulate`."""
    tabulate: Callable[[Settings], Iterable[Struct]]
    outputs: Callable[[Settings], list[Path]] = lambda settings: []
    """What is written with its tables."""
    metrics: Metrics = field(default_factory=dict)
    needed: Callable[[Settings], bool] | None = None
    """Whether a run has it. By default, the config's `experiments` says."""
    check: Callable[[Settings], object] = lambda settings: None
    """Refuses settings that it could not run with."""
    models: Callable[[Settings], list[Model]] = lambda settings: []
    """Any that it may call beyond the run's own."""
