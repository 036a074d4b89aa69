"""The commands. Each imports what it needs when it runs, so that `--help` answers at once."""

import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from trailbench.errors import TrailbenchError

if TYPE_CHECKING:
    from trailbench.config.settings import Settings
    from trailbench.pipeline.plan import Plan

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

ConfigFiles = Annotated[
    list[Path] | None, typer.Option("--configfile", help="Laid over the preset, as by Snakemake. May be repeated.")
]

CorpusName = Annotated[str | None, typer.Option(help="Needed if the config evaluates several.")]


@app.callback()
def trailbench() -> None:
    """Measure retrieval against navigation on your own documents. `snakemake --cores all` runs the benchmark."""


@app.command()
def estimate(configfile: ConfigFiles = None) -> None:
    """Print the calls, tokens, hours and cost that a config would incur. No model is called."""
    from trailbench.cli.estimate import describe_estimate

    with _plainly():
        print(describe_estimate(_plan(configfile)))


@app.command()
def ask(
    question: str,
    system: Annotated[str, typer.Option(help="Any system but oracle.")] = "forest",
    document: Annotated[str | None, typer.Option(help="Look in this document only.")] = None,
    corpus: CorpusName = None,
    configfile: ConfigFiles = None,
) -> None:
    """Put one question to a built corpus, and print the answer, its pages and its trail."""
    from trailbench.cli import ask as asking

    with _plainly():
        answer = asking.ask(_plan(configfile, system), corpus, system, question, document)
    print(asking.describe_answer(answer))
    raise typer.Exit(answer.status != "ok")


@app.command()
def serve(
    corpus: CorpusName = None,
    configfile: ConfigFiles = None,
    directory: Annotated[
        Path, typer.Option(help="The folder that holds results/.", exists=True, file_okay=False)
    ] = Path(),
    learn: Annotated[
        Literal["conditioned", "global"] | None,
        typer.Option(help="Learn trails of this kind, and keep them in trails/."),
    ] = None,
) -> None:
    """Offer a built corpus's forest and tree tools over MCP, on standard input and output."""
    from trailbench.cli.built import open_bench
    from trailbench.cli.serve import mcp_server

    with chdir(directory), _plainly():
        mcp_server(open_bench(_plan(configfile, "forest"), corpus, "forest"), learn).run("stdio")


@app.command()
def export(folder: Path, corpus: CorpusName = None, configfile: ConfigFiles = None) -> None:
    """Write a built corpus's forest into a new folder, as linked Markdown notes."""
    from trailbench.cli.built import open_bench
    from trailbench.forest.export import export_forest

    with _plainly():
        notes = export_forest(open_bench(_plan(configfile, "forest"), corpus, "forest").forest, folder)
    print(f"Wrote {notes} notes to {folder}.")


@app.command()
def check(
    configfile: ConfigFiles = None,
    allow_inconclusive: Annotated[bool, typer.Option("--allow-inconclusive", help="Let those pass.")] = False,
    allow_unmeasured: Annotated[bool, typer.Option("--allow-unmeasured", help="Let those pass.")] = False,
) -> None:
    """Hold the results against the criteria, and exit with 1 unless all are met."""
    from trailbench.cli import check as checking

    with _plainly():
        allowed = ["inconclusive"] * allow_inconclusive + ["not measured"] * allow_unmeasured
        text, passed = checking.check(_settings(configfile), allowed)
    print(text)
    raise typer.Exit(not passed)


@app.command()
def review(
    configfile: ConfigFiles = None,
    again: Annotated[bool, typer.Option("--again", help="Also show what has been reviewed already.")] = False,
) -> None:
    """Step through synthetic questions and verdicts, the doubtful ones first, with the system's name hidden."""
    from trailbench.cli import review as reviewing

    with _plainly():
        reviewing.review(_settings(configfile), again)


def _settings(files: list[Path] | None) -> "Settings":
    from trailbench.config.loading import load_settings, read_config

    return load_settings(*map(read_config, files or []))


def _plan(files: list[Path] | None, system: str | None = None) -> "Plan":
    from trailbench.config.loading import read_config
    from trailbench.pipeline.plan import Plan

    return Plan.of(*map(read_config, files or []), {"systems": [system]} if system else {})


@contextmanager
def _plainly() -> Iterator[None]:
    try:
        yield
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")
