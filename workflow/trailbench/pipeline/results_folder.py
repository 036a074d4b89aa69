"""Checking, before a run, that it would overwrite none of the user's files in `results/`."""

from collections.abc import Iterable
from itertools import chain

from trailbench.analysis.tables import TABLE_NAMES
from trailbench.engine.store import Origin
from trailbench.experiments.registry import EXPERIMENT_TABLES, EXPERIMENTS
from trailbench.layout import CURVES, HTML_REPORT, REPORT, RESULTS, STAGES, TABLES, CorpusFiles, experiment_report
from trailbench.ownership import INDEX_NAMES, STUDY_NAMES, holds_corpus, is_record, refuse_to_overwrite

_ADVICE = "Move it, or run in another folder."


def check_results(corpora: Iterable[str]) -> None:
    """Refuse to run where a file that the run would write is there already, and no earlier run made it."""
    has_run = STAGES.is_dir() or any(map(holds_corpus, RESULTS.glob("*/")))
    if not has_run:
        tables = list(chain(TABLE_NAMES, *EXPERIMENT_TABLES.values()))
        reports = [REPORT, HTML_REPORT, CURVES, *map(experiment_report, EXPERIMENTS)]
        refuse_to_overwrite([*reports, *(TABLES / f"{name}.csv" for name in tables)], _ADVICE)
    for files in map(CorpusFiles, corpora):
        if not (holds_corpus(files.root) or is_record(files.settings, Origin)):
            refuse_to_overwrite((files.root / name for name in (*INDEX_NAMES, *STUDY_NAMES)), _ADVICE)
