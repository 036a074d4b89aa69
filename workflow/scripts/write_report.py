"""Writes report.md from the tables."""

from trailbench.analysis.rows import Tables
from trailbench.config.settings import Settings
from trailbench.layout import FIGURES, REPORT
from trailbench.pipeline.job import run
from trailbench.report.markdown import render_report
from trailbench.storage import write_bytes


def main(settings: Settings) -> None:
    write_bytes(REPORT, render_report(Tables.read(FIGURES), settings).encode())


if __name__ == "__main__":
    run(main)
