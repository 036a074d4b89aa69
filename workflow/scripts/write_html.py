"""Writes report.html from the tables and the answers."""

from trailbench.analysis.rows import Tables
from trailbench.analysis.study import CorpusRun
from trailbench.config.settings import Settings
from trailbench.judging.reviews import read_reviews
from trailbench.layout import FIGURES, HTML_REPORT
from trailbench.pipeline.job import run
from trailbench.report.grid import build_grid
from trailbench.report.page import render_page
from trailbench.storage import write_bytes


def main(settings: Settings) -> None:
    grid = build_grid([CorpusRun(name, settings) for name in settings.evaluate], read_reviews(settings.reviews))
    write_bytes(HTML_REPORT, render_page(Tables.read(FIGURES), settings, grid).encode())


if __name__ == "__main__":
    run(main)
