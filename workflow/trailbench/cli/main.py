"""The subcommands of `trailbench`. Each imports what it needs when it runs, so that `--help` answers at once."""

import os
import sys
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from trailbench.cli.defaults import config_files
from trailbench.errors import Failure, TrailbenchError
from trailbench.layout import CONFIG, CorpusFiles
from trailbench.resources import PROJECT

if TYPE_CHECKING:
    from trailbench.config.settings import Settings

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

ConfigFiles = Annotated[
    list[Path] | None,
    typer.Option("--configfile", help=f"Laid over the preset. May be repeated. By default ./{CONFIG}, if it exists."),
]

CorpusName = Annotated[str | None, typer.Option(help="Needed if the config evaluates several.")]


@app.callback()
def trailbench() -> None:
    """Measure retrieval against navigation on your own documents. Start with `trailbench init FOLDER`."""


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Your documents.")],
    configfile: Annotated[Path, typer.Option("--configfile", "--output", "-o", help="The file to write.")] = CONFIG,
    questions: Annotated[Path | None, typer.Option(help="Your questions. By default they are looked for.")] = None,
    scope: Annotated[
        Literal["corpus", "document"], typer.Option(help="Ask each question of all the documents, or of its own.")
    ] = "corpus",
) -> None:
    """Write a commented config for a folder of documents."""
    from trailbench.cli.init import write_config

    with _exit_on_error():
        print(write_config(folder, configfile, questions, scope))


@app.command()
def doctor(
    configfile: ConfigFiles = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Also check the card, and load and call each model.")] = False,
) -> None:
    """Say what hardware, preset, models and keys a run would have, and exit with 1 if anything needs fixing."""
    from trailbench.cli.doctor import examine

    all_is_well = examine(config_files(configfile), gpu)
    raise typer.Exit(0 if all_is_well else 1)


class _UnparsedCommand(TyperCommand):
    """A command that leaves its arguments unparsed, so that `-np` and `--` reach Snakemake as they were typed."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Handle a lone `--help`, and keep all arguments in `ctx.args`."""
        super().parse_args(ctx, args if args == ["--help"] else [])
        ctx.args = args
        return args


@app.command(cls=_UnparsedCommand, options_metavar="[TARGETS] [SNAKEMAKE'S FLAGS]")
def run(context: typer.Context) -> None:
    """Run the workflow in this folder, on all cores.

    Targets and Snakemake's flags may come in any order. `trailbench run -h` lists the flags.
    `--ask-again` also asks each `call` system afresh.
    """
    # Snakemake replaces this process, so that it receives the signals and sets the exit code.
    os.execv(sys.executable, [sys.executable, str(PROJECT / "workflow" / "launch.py"), *context.args])


@app.command()
def estimate(configfile: ConfigFiles = None) -> None:
    """Print the calls, tokens, hours and cost that a config would incur. No model is called."""
    from trailbench.cli.estimate import describe_estimate
    from trailbench.pipeline.plan import Plan

    with _exit_on_error():
        print(describe_estimate(Plan(*_read_configs(configfile))))


@app.command()
def ask(
    question: str,
    system: Annotated[str, typer.Option(help="Any system but oracle.")] = "forest",
    document: Annotated[str | None, typer.Option(help="Look in this document only.")] = None,
    corpus: CorpusName = None,
    configfile: ConfigFiles = None,
    json: Annotated[bool, typer.Option("--json", help="Print the answer's whole record, as JSON.")] = False,
) -> None:
    """Ask a built corpus one question, and print the answer, its pages and its trail."""
    from trailbench.cli.ask import as_json, describe_answer
    from trailbench.cli.built import open_corpus

    with _exit_on_error(), closing(open_corpus(_read_configs(configfile), corpus, system)) as opened:
        answer = opened.attempt(question, system, document)
    print(as_json(answer) if json else describe_answer(answer))
    raise typer.Exit(0 if answer.status == "ok" else 1)


@app.command()
def serve(
    index: Annotated[
        Path | None, typer.Argument(help="The `root` of Corpus.build, or a study's results/CORPUS.")
    ] = None,
    corpus: CorpusName = None,
    configfile: ConfigFiles = None,
    directory: Annotated[
        Path, typer.Option(help="The folder that holds results/.", exists=True, file_okay=False)
    ] = Path(),
    learn: Annotated[
        Literal["conditioned", "global"] | None,
        typer.Option(help="Learn trails of this kind, and keep them in trails/."),
    ] = None,
    search: Annotated[str | None, typer.Option(help="The retriever behind `search`: the best that is built.")] = None,
    write: Annotated[
        bool, typer.Option(help="Let agents write to a copy of the forest, with a journal in writes/.")
    ] = False,
    document: Annotated[list[str] | None, typer.Option(help="Offer only this document. It may be repeated.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(help="Offer only documents with this KEY=VALUE. Repeat a key for any of several."),
    ] = None,
) -> None:
    """Offer a built corpus's search, forest and tree tools over MCP, on standard input and output."""
    from trailbench.cli.built import open_corpus
    from trailbench.cli.serve import mcp_server, parse_where
    from trailbench.engine.corpus import Corpus

    with chdir(directory), _exit_on_error():
        if index or CorpusFiles("", Path()).manifest.exists():
            opened = Corpus.open(index or Path())
        else:
            opened = open_corpus(_read_configs(configfile), corpus, "forest", search or "bm25")
        mcp_server(opened, learn, search, write, document or None, parse_where(where or [])).run("stdio")


@app.command()
def export(folder: Path, corpus: CorpusName = None, configfile: ConfigFiles = None) -> None:
    """Write a built corpus's forest into a new folder, as linked Markdown notes."""
    from trailbench.cli.built import open_corpus
    from trailbench.indexes.forest.export import export_forest

    with _exit_on_error():
        opened = open_corpus(_read_configs(configfile), corpus, "forest")
        notes = export_forest(opened.components("forest").forest, folder)
    print(f"Wrote {notes} notes to {folder}.")


@app.command()
def check(
    configfile: ConfigFiles = None,
    allow_inconclusive: Annotated[bool, typer.Option("--allow-inconclusive", help="Let those pass.")] = False,
    allow_unmeasured: Annotated[bool, typer.Option("--allow-unmeasured", help="Let those pass.")] = False,
) -> None:
    """Check the results against the criteria, and exit with 1 unless all are met."""
    from trailbench.cli import check as checking

    allowed = []
    if allow_inconclusive:
        allowed.append("inconclusive")
    if allow_unmeasured:
        allowed.append("not measured")
    with _exit_on_error():
        text, passed = checking.check(_load_settings(configfile), allowed)
    print(text)
    raise typer.Exit(0 if passed else 1)


@app.command()
def review(
    marks: Annotated[list[Path] | None, typer.Argument(help="Files of marks that were saved from report.html.")] = None,
    configfile: ConfigFiles = None,
    again: Annotated[bool, typer.Option("--again", help="Also show what has been reviewed already.")] = False,
    random: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Grade every answer to N random questions, to correct for the judge."),
    ] = None,
    question: Annotated[str | None, typer.Option(metavar="ID", help="Review the answers to this question.")] = None,
    name: Annotated[str, typer.Option(help="Your name, which is saved with each review.")] = "",
) -> None:
    """Take in a report's marks. With none, step through the verdicts, doubtful ones first and systems hidden."""
    from trailbench.cli import review as reviewing

    with _exit_on_error():
        if marks and (again or random or question or name):
            raise TrailbenchError("A file of marks is taken in as it is, with no option but --configfile.")
        if marks:
            reviewing.take_in_marks(_load_settings(configfile), marks)
        else:
            reviewing.review(_load_settings(configfile), again, random, question, name)


@app.command()
def bundle(
    folder: Annotated[Path, typer.Argument(help="A working folder, or its results.")] = Path(),
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default trailbench-HASH.zip.")] = None,
    configfile: Annotated[list[Path] | None, typer.Option("--configfile", hidden=True)] = None,
) -> None:
    """Pack a finished run's tables, config and provenance, with no keys, local paths or document text."""
    from trailbench.pipeline.staleness import why_outdated
    from trailbench.report.bundles.archive import export_bundle

    if configfile:
        print("The config is not read: a bundle has the one that made the results.", file=sys.stderr)
    with _exit_on_error():
        outdated = why_outdated(folder)
        print(export_bundle(folder, output, bool(outdated)))
    if outdated:
        print(f"trailbench: this bundle will pass no gate as the second run: {outdated}.", file=sys.stderr)


@app.command()
def compare(
    a: Annotated[Path, typer.Argument(help="A working folder, a results folder, a bundle or an unpacked bundle.")],
    b: Annotated[Path, typer.Argument(help="Another.")],
    systems: Annotated[
        list[str] | None, typer.Argument(help="Only these, which gives the test more power. OLD=NEW pairs two.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Cut no long list short.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the figures and the flips as JSON.")] = False,
    gate: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit with 1 if B is shown to be less accurate than A, or is not complete and current.",
        ),
    ] = False,
) -> None:
    """Say, as Markdown, which inputs of two runs differ, which figures moved and which questions flipped."""
    from trailbench.report.bundles.archive import read_bundle
    from trailbench.report.bundles.changes import RunComparison, question_texts
    from trailbench.report.bundles.comparison import describe_comparison
    from trailbench.report.bundles.gate import check_gate

    with _exit_on_error():
        bundle_a = read_bundle(a)
        bundle_b = read_bundle(b)
        # Where both runs have the text of a question, A's is shown.
        texts = question_texts(b, bundle_b) | question_texts(a, bundle_a)
        compared = RunComparison(bundle_a, bundle_b, systems or (), texts)
        print(compared.as_json() if json else describe_comparison(compared, everything))
        if gate:
            from trailbench.pipeline.staleness import why_outdated

            check_gate(compared, why_outdated(b))


@app.command()
def trec(folder: Path, configfile: ConfigFiles = None) -> None:
    """Write each retriever's ranking as a TREC run, and the gold pages as qrels, into a folder."""
    from trailbench.report.trec import export_trec

    with _exit_on_error():
        print(*export_trec(_load_settings(configfile), folder), sep="\n")


def _read_configs(files: list[Path] | None) -> list[dict[str, Any]]:
    """Return the content of each config file that was given, or else of the default one."""
    from trailbench.config.loading import read_config

    return [read_config(path) for path in config_files(files)]


def _load_settings(files: list[Path] | None) -> "Settings":
    from trailbench.config.loading import load_settings

    return load_settings(*_read_configs(files))


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """Exit with a plain message, and no traceback, if the block raises one of trailbench's own errors."""
    try:
        yield
    except (TrailbenchError, Failure) as error:
        sys.exit(f"trailbench: {error}")
