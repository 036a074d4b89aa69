"""Writes report.md from the tables."""

from trailbench.config.settings import Settings
from trailbench.layout import FIGURES, REPORT
from trailbench.pipeline.job import run
from trailbench.records.tables import Tables
from trailbench.report.markdown import render_report
from trailbench.storage import read_json, write_bytes


def main(settings: Settings) -> None:
    write_bytes(REPORT, render_report(read_json(FIGURES, Tables), settings).encode())


if __name__ == "__main__":
    run(main)
