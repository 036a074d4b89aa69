"""Computes every table of the report."""

from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.settings import Settings
from trailbench.layout import FIGURES
from trailbench.pipeline.job import run
from trailbench.report.spreadsheets import write_csvs
from trailbench.storage import write_json


def main(settings: Settings, roles: list[str]) -> None:
    tables = build_tables(Study(settings, roles))
    write_csvs(tables)
    write_json(FIGURES, tables)


if __name__ == "__main__":
    run(main)
