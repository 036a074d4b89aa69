"""What happens once a run, in Snakemake's own process. On a cluster, each job prepares again."""

import atexit
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from trailbench.analysis.criteria.history import record_criteria, record_results
from trailbench.analysis.rows import Tables
from trailbench.config.settings import Settings
from trailbench.engine.indexes import INDEX_MODULES, index_named, record_of
from trailbench.errors import TrailbenchError
from trailbench.fingerprint import WORKFLOW, remember_scans
from trailbench.layout import FIGURES, HTML_REPORT, REPORT, RUNTIME, UNFINISHED, CorpusFiles
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.interrupts import interrupt_jobs
from trailbench.models.owner import RUNS, become_owner
from trailbench.pipeline.answer_jobs import WAITING, note_waiting
from trailbench.pipeline.cluster import RUN_LOCK, begin_run
from trailbench.pipeline.last_run import note_start
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.results_folder import check_results
from trailbench.pipeline.staleness import OUTAGES, outages

MOST_LISTED = 12

_running = FileLock(RUN_LOCK, blocking=False, thread_local=False)
_failed_before = threading.Event()


def prepare(plan: Plan) -> Path:
    """Sets up the jobs' environment, and returns a file that the first rules must take as input.

    The file lives and dies with Snakemake's record of what each output was made from. Without that record, Snakemake
    would take any old output for current.
    """
    check_results(plan.corpora)
    become_owner()
    # Jobs must run the code that was fingerprinted, even if another checkout is the installed one.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(WORKFLOW), os.environ.get("PYTHONPATH")]))
    record = RUNTIME / "record"
    if not record.exists():
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("Outputs older than this file are of unknown origin.\n")
    remember_scans(RUNTIME / "scans.json")
    for files in (
        CorpusFiles(corpus, variant_folders=variant_folders)
        for corpus in plan.corpora
        for variant_folders in plan.variant_folders
    ):
        for index in map(index_named, INDEX_MODULES):
            if (built := record_of(index, files)) and built.code:  # the engine's, of which Snakemake has no record
                files.index(index.name).unlink()
    return record


def start(plan: Plan, on_cluster: bool, answering: Iterable[tuple[str, str]]) -> None:
    """`answering` is the corpus and system of each job of the run that asks a model for answers.

    Snakemake's own lock outlives `kill -9` and then blocks the next run. This one dies with its process.
    """
    try:
        _running.acquire()
    except Timeout:
        sys.exit("trailbench: another run is at work in this folder.")
    for folder in (RUNS, OUTAGES, WAITING):
        shutil.rmtree(folder, ignore_errors=True)
    if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT)):
        signal.signal(signal.SIGINT, _interrupt)
    if UNFINISHED.exists():
        _failed_before.set()
    try:
        note_start()
        if on_cluster:
            begin_run(plan.settings.preset)
        else:
            note_waiting((plan.answer_job(*each), plan.answer_inputs(*each)) for each in answering)
        record_criteria(plan.criteria)
        for corpus in plan.corpora:
            plan.store(corpus).save()
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")


def _interrupt(*_: object) -> None:
    with suppress(TrailbenchError):
        interrupt_jobs()
    raise KeyboardInterrupt


def finish(settings: Settings, succeeded: bool, outputs: Iterable[str] = ()) -> None:
    """End a run that was to make these outputs. If an outage left work undone, exit with 1 though every job ended."""
    stop_server()
    shutil.rmtree(WAITING, ignore_errors=True)
    try:
        record_results()
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")
    if unfinished := outages():
        lines = [
            f"  {output}: {', '.join(f'{n} {kind}' for kind, n in kinds.items())}"
            for output, kinds in unfinished.items()
        ]
        opening = "trailbench: THIS RUN IS INCOMPLETE, and ranks nothing. Faults left work undone in:"
        closing = "Those files have the causes. Mend them and run again: finished calls are in the cache."
        print(
            "", opening, *lines[:MOST_LISTED], *["  …"] * (len(lines) > MOST_LISTED), closing, sep="\n", file=sys.stderr
        )
        if succeeded:
            sys.exit(1)
    elif succeeded:
        _conclude(settings, set(map(Path, outputs)))
    elif REPORT.exists():
        print(f"trailbench: this run did not finish, so {REPORT} may be an earlier run's.", file=sys.stderr)


def _conclude(settings: Settings, outputs: set[Path]) -> None:
    """Note that the run has finished, and say what it found if it made a report."""
    if FIGURES in outputs or not _failed_before.is_set():
        UNFINISHED.unlink(missing_ok=True)
    reports = [path for path in (HTML_REPORT, REPORT) if path in outputs]
    if reports:
        from trailbench.report.console import summarise

        # Snakemake has more to print, and this should come last.
        atexit.register(print, f"\n{summarise(Tables.read(FIGURES), settings)}\n\nThe report is {reports[0]}")
