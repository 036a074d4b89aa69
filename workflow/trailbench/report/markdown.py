"""report.md. Its words are in resources/report/, and every value that enters it is escaped."""

from collections import defaultdict
from itertools import groupby

import jinja2

from trailbench.config.loading import read_config
from trailbench.config.settings import Settings
from trailbench.records.tables import FailureRow, Tables
from trailbench.report import formatting, provenance
from trailbench.resources import PROJECT, resource

# Beyond these, the report points to the CSV, so that it stays short enough to paste into an issue.
MOST_SUBJECTS = 25
MOST_ROWS = 40


def render_report(tables: Tables, settings: Settings) -> str:
    return _render(
        "report",
        tables,
        settings,
        tiny_model=read_config(PROJECT / "config" / "presets" / "base.yaml")["models"]["answer"]["name"],
        left_out=provenance.left_out(settings),
        facts=provenance.facts(),
        config=formatting.fenced(provenance.resolved_config(settings), "yaml"),
    )


def render_experiment(name: str, tables: Tables, settings: Settings) -> str:
    """An experiment's part of the report, by itself."""
    return _render("experiment", tables, settings, experiment=name)


def _render(template: str, tables: Tables, settings: Settings, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource("report")),
        finalize=formatting.escape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for show in (formatting.number, formatting.figure, formatting.percent, formatting.p_value):
        environment.filters[show.__name__] = show
    environment.filters["grouped"] = lambda rows, *keys: [
        (key, list(run)) for key, run in groupby(rows, lambda row: tuple(getattr(row, key) for key in keys))
    ]
    return environment.get_template(f"{template}.md.j2").render(
        values,
        tables=tables,
        settings=settings,
        failures=_grouped(tables.failures),
        most_subjects=MOST_SUBJECTS,
        most_rows=MOST_ROWS,
    )


def _grouped(failures: list[FailureRow]) -> dict[str, list[tuple[FailureRow, list[str]]]]:
    """By kind, with the failures that differ only in their subject on one line."""
    subjects: defaultdict[tuple[str, ...], list[FailureRow]] = defaultdict(list)
    for row in failures:
        subjects[row.kind, row.corpus, row.system, row.detail].append(row)
    kinds = defaultdict(list)
    for rows in subjects.values():
        kinds[rows[0].kind].append((rows[0], [row.subject for row in rows]))
    return kinds
