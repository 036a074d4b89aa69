"""The commands. Each imports what it needs when it runs, so that `--help` answers at once."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trailbench.errors import TrailbenchError

if TYPE_CHECKING:
    from trailbench.pipeline.plan import Plan

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

ConfigFiles = Annotated[
    list[Path] | None, typer.Option("--configfile", help="Laid over the preset, as by Snakemake. May be repeated.")
]


@app.callback()
def trailbench() -> None:
    """Measure retrieval against navigation on your own documents. `snakemake --cores all` runs the benchmark."""


@app.command()
def estimate(configfile: ConfigFiles = None) -> None:
    """Print the calls, tokens, hours and cost that a config would incur. No model is called."""
    from trailbench.cli.estimate import describe_estimate

    with _plainly():
        print(describe_estimate(_plan(configfile)))


def _plan(files: list[Path] | None) -> "Plan":
    from trailbench.config.loading import read_config
    from trailbench.pipeline.plan import Plan

    return Plan.of(*map(read_config, files or []))


@contextmanager
def _plainly() -> Iterator[None]:
    try:
        yield
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")
