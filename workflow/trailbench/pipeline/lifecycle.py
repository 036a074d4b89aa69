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
from trailbench.errors import TrailbenchError
from trailbench.fingerprint import WORKFLOW, remember_scans
from trailbench.layout import FAILED_ANSWERS, FIGURES, HTML_REPORT, REPORT, RUNTIME, UNFINISHED
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.interrupts import interrupt_jobs
from trailbench.models.owner import RUNS, become_owner
from trailbench.pipeline.cluster import RUN_LOCK, begin_run
from trailbench.pipeline.job import OUTAGES, outages
from trailbench.pipeline.last_run import note_start
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.results_folder import check_results
from trailbench.pipeline.runner.store import forget_answers

MOST_LISTED = 12

_running = FileLock(RUN_LOCK, blocking=False, thread_local=False)
_failed_before = threading.Event()


def prepare(plan: Plan) -> Path:
    """Set up the jobs' environment, and return a file that the first rules must take as input.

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
    return record


def start(plan: Plan, on_cluster: bool, forced: Iterable[tuple[str, str]]) -> None:
    """Take the folder's lock, and clear what the last run left. `forced` names each corpus and system to ask anew.

    Snakemake's own lock outlives `kill -9` and then blocks the next run. This one dies with its process.
    """
    try:
        _running.acquire()
    except Timeout:
        sys.exit("trailbench: another run is at work in this folder.")
    for folder in (RUNS, OUTAGES, FAILED_ANSWERS):
        shutil.rmtree(folder, ignore_errors=True)
    for corpus, system in forced:
        forget_answers(corpus, system)

    if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT)):
        signal.signal(signal.SIGINT, _interrupt)
    if UNFINISHED.exists():
        _failed_before.set()
    try:
        note_start()
        if on_cluster:
            begin_run(plan.settings.preset)
        record_criteria(plan.criteria)
        for corpus in plan.corpora:
            plan.store(corpus).save()
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")


def _interrupt(*_: object) -> None:
    """Pass Ctrl-C on to the jobs, which may not have been sent the signal."""
    with suppress(TrailbenchError):
        interrupt_jobs()
    raise KeyboardInterrupt


def finish(settings: Settings, succeeded: bool, outputs: Iterable[str] = ()) -> None:
    """End a run that was to make these outputs. If an outage left work undone, exit with 1 though every job ended."""
    stop_server()
    try:
        record_results()
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")
    unfinished = outages()
    if unfinished:
        print(_describe_outages(unfinished), file=sys.stderr)
        if succeeded:
            sys.exit(1)
    elif succeeded:
        _conclude(settings, set(map(Path, outputs)))
    elif REPORT.exists():
        print(f"trailbench: this run did not finish, so {REPORT} may be an earlier run's.", file=sys.stderr)


def _describe_outages(unfinished: dict[str, dict[str, int]]) -> str:
    """Say which outputs an outage left unfinished, and what to do."""
    lines = ["", "trailbench: THIS RUN IS INCOMPLETE, and ranks nothing. Faults left work undone in:"]
    for output, counts in list(unfinished.items())[:MOST_LISTED]:
        faults = ", ".join(f"{count} {kind}" for kind, count in counts.items())
        lines.append(f"  {output}: {faults}")
    if len(unfinished) > MOST_LISTED:
        lines.append("  …")
    lines.append("Those files have the causes. Mend them and run again: finished calls are in the cache.")
    return "\n".join(lines)


def _conclude(settings: Settings, outputs: set[Path]) -> None:
    """Note that the run has finished, and say what it found if it made a report."""
    if FIGURES in outputs or not _failed_before.is_set():
        UNFINISHED.unlink(missing_ok=True)
    reports = [path for path in (HTML_REPORT, REPORT) if path in outputs]
    if reports:
        from trailbench.report.console import summarise

        # Snakemake has more to print, and this should come last.
        atexit.register(print, f"\n{summarise(Tables.read(FIGURES), settings)}\n\nThe report is {reports[0]}")
