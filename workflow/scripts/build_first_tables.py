"""Writes the main comparison's tables, without waiting for the experiments."""

from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.settings import Settings
from trailbench.pipeline.job import run
from trailbench.report.spreadsheets import write_csvs


def main(settings: Settings, roles: list[str], names: list[str]) -> None:
    write_csvs(build_tables(Study(settings, roles)), names)


if __name__ == "__main__":
    run(main)
