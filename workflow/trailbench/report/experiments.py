"""An experiment's own outputs, which need none of the main comparison."""

from trailbench.config.settings import Settings
from trailbench.layout import experiment_figures, experiment_report
from trailbench.records.tables import EXPERIMENT_TABLES, Tables
from trailbench.report.markdown import render_experiment
from trailbench.report.spreadsheets import write_csvs
from trailbench.storage import write_bytes, write_json


def write_experiment_tables(name: str, tables: Tables) -> None:
    write_csvs(tables, EXPERIMENT_TABLES[name])
    write_json(experiment_figures(name), tables)


def write_experiment_report(name: str, tables: Tables, settings: Settings) -> None:
    write_bytes(experiment_report(name), render_experiment(name, tables, settings).encode())
