"""The report as Markdown. Its words are in resources/report/, and every value that enters it is escaped."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

import jinja2
from jinja2.runtime import Context

from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.rows import FailureRow, Tables
from trailbench.config.loading import tiny_model
from trailbench.config.settings import Settings
from trailbench.errors import NOTHING_READABLE
from trailbench.experiments.registry import EXPERIMENTS
from trailbench.report import formatting, provenance
from trailbench.report.conclusions import answering_models, conclusions, joined
from trailbench.report.formatting import Markdown
from trailbench.report.published import beside, read_published
from trailbench.report.size_limits import IN_A_BROWSER, IN_AN_ISSUE, SizeLimits, if_it_fits
from trailbench.report.summaries import SMALL_SAMPLE, summary_of
from trailbench.report.terms import describe_diagnoses, describe_systems
from trailbench.resources import resource


def render_report(tables: Tables, settings: Settings) -> str:
    """Return report.md, shortened as far as it takes to fit a GitHub issue."""
    values = _of_the_run(tables, settings)
    for limits in IN_AN_ISSUE[:-1]:
        text = if_it_fits(_render("report", tables, settings, limits, **values))
        if text:
            return text
    return "".join(_render("report", tables, settings, IN_AN_ISSUE[-1], **values))


def render_in_full(
    tables: Tables, settings: Settings, insert: Callable[..., Markdown], subjects: Mapping[tuple[str, str], str]
) -> str:
    """Return the Markdown of report.html. Where a plot or the grid belongs, the templates call `insert`."""
    values = {"insert": insert, "subjects": subjects, **_of_the_run(tables, settings)}
    return "".join(_render("report", tables, settings, IN_A_BROWSER, **values))


def render_experiment(name: str, tables: Tables, settings: Settings) -> str:
    """Return an experiment's part of the report, by itself."""
    return "".join(_render("experiment", tables, settings, IN_AN_ISSUE[0], experiment=name))


def _of_the_run(tables: Tables, settings: Settings) -> dict[str, object]:
    """Return the values that the templates need beside the tables."""
    answering = answering_models(settings) or ["your own systems"]
    by_corpus = conclusions(tables, settings)
    return {
        "conclusions": by_corpus,
        "overall": joined(by_corpus) if len(by_corpus) > 1 else "",
        "runs_a_model": bool(answering_models(settings)),
        "tiny": answering == [tiny_model()],
        "answering": ", ".join(answering),
        "every_summary": [summary_of(tables, corpus) for corpus in tables[CorpusRow]],
        "systems": describe_systems(settings),
        "published": read_published(),
        "left_out": provenance.left_out(settings),
        "facts": provenance.facts(),
        "config": formatting.fenced(provenance.resolved_config(settings), "yaml"),
    }


def _render(
    template: str, tables: Tables, settings: Settings, limits: SizeLimits, /, **values: object
) -> Iterator[str]:
    """Yield a template's text in pieces, so that a report that is too long can be given up early."""
    omitted = [name for name in limits.omitted if getattr(tables, name)]
    page = _environment().get_template(f"{template}.md.j2")
    return page.generate(
        values,
        whole=tables,
        tables=Tables([*tables[CorpusRow][: limits.corpora], *tables.rows(without=["corpora", *omitted])]),
        experiments=sorted(EXPERIMENTS),
        omitted=omitted,
        settings=settings,
        failures=_failures_by_kind(tables[FailureRow]),
        limits=limits,
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource("report")),
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for show in (
        formatting.number,
        formatting.figure,
        formatting.percent,
        formatting.points,
        formatting.p_value,
        formatting.counted,
    ):
        environment.filters[show.__name__] = show
    environment.filters["grouped"] = _grouped_by
    environment.filters["with_candidate"] = _with_candidate
    environment.filters["unclipped"] = _unclipped
    environment.filters["link"] = _link
    environment.filters["link_to"] = _link_to
    environment.globals.update(
        subjects={},
        interval=formatting.interval,
        beside=beside,
        diagnoses=describe_diagnoses(),
        small_sample=SMALL_SAMPLE,
        tiny_model=tiny_model(),
        nothing_readable=NOTHING_READABLE,
        insert=lambda *what: "",
    )
    return environment


def _grouped_by(rows: Iterable[Any], *columns: str) -> list[tuple[tuple[object, ...], list[Any]]]:
    """Group neighbouring rows by these columns. Jinja's own `groupby` would sort them."""

    def key(row: Any) -> tuple[object, ...]:
        return tuple(getattr(row, column) for column in columns)

    return [(values, list(group)) for values, group in groupby(rows, key)]


def _with_candidate(rows: Iterable[Any], column: str, controls: list[str]) -> list[Any]:
    """Return the rows whose list of systems in this column has one that is no control."""
    return [row for row in rows if set(getattr(row, column).split(", ")) - {"", *controls}]


@jinja2.pass_context
def _as_text(context: Context, value: object) -> str:
    """Clip and escape a value on its way into the Markdown, unless it is Markdown already."""
    if isinstance(value, Markdown):
        return value
    limits: SizeLimits = context["limits"]
    text = formatting.clipped(formatting.without_folders(str(value)), limits.characters)
    return formatting.escape(text, for_issue=limits.for_issue)


@jinja2.pass_context
def _unclipped(context: Context, text: str) -> Markdown:
    """Escape a sentence of our own, which must be shown whole however little room there is."""
    return Markdown(formatting.escape(text, for_issue=context["limits"].for_issue))


@jinja2.pass_context
def _link(context: Context, value: object, corpus: str, /, **filters: object) -> object:
    """Link a figure to the rows of the page's grid that it counts. grid.js reads these filters."""
    if context["limits"].for_issue or str(value) == "0":
        return value
    given = {name: wanted for name, wanted in filters.items() if wanted}
    address = urlencode({"corpus": corpus, **given} if corpus else given, doseq=True)
    return Markdown(f"[{_as_text(context, value)}](#every-answer?{address})")


@jinja2.pass_context
def _link_to(context: Context, value: object, row: FailureRow, names: list[str]) -> object:
    """Link a value to the questions that a failure names, or that are about the documents that it names."""
    known: Mapping[tuple[str, str], str] = context["subjects"]
    kind = next((known[row.corpus, name] for name in names if (row.corpus, name) in known), None)
    if kind is None:
        return value
    system = row.system if row.system in context["settings"].systems else None
    return _link(context, value, row.corpus, system=system, **{kind: names})


def _failures_by_kind(failures: list[FailureRow]) -> dict[str, list[tuple[FailureRow, list[str]]]]:
    """Group failures by kind. Those that differ only in their subject become one, with a list of subjects."""
    subjects: defaultdict[tuple[str, ...], list[FailureRow]] = defaultdict(list)
    for row in failures:
        subjects[row.kind, row.corpus, row.system, row.detail].append(row)
    kinds = defaultdict(list)
    for rows in subjects.values():
        kinds[rows[0].kind].append((rows[0], [row.subject for row in rows]))
    return kinds
