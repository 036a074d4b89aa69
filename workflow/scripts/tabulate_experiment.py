"""Writes an experiment's tables, and its part of the report."""

from trailbench.pipeline.job import run
from trailbench.report.experiments import write_experiment as main

if __name__ == "__main__":
    run(main)
