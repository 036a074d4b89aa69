"""report.md. Its words are in resources/report.md.j2, and every value that enters it is escaped."""

from collections import defaultdict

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
    environment = jinja2.Environment(
        finalize=formatting.escape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for show in (formatting.number, formatting.figure, formatting.percent, formatting.p_value):
        environment.filters[show.__name__] = show
    tiny_model = read_config(PROJECT / "config" / "presets" / "base.yaml")["models"]["answer"]["name"]
    return environment.from_string(resource("report.md.j2").read_text(encoding="utf-8")).render(
        tables=tables,
        settings=settings,
        tiny_model=tiny_model,
        left_out=provenance.left_out(settings),
        failures=_grouped(tables.failures),
        facts=provenance.facts(),
        config=formatting.fenced(provenance.resolved_config(settings), "yaml"),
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
