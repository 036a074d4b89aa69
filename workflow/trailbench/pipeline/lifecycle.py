"""What happens once a run, in Snakemake's own process. On a cluster, each job prepares again."""

import os
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from trailbench.analysis.criteria.history import record_criteria, record_results
from trailbench.errors import TrailbenchError
from trailbench.layout import RUNTIME
from trailbench.models.owner import become_owner
from trailbench.models.vllm.server import stop_server
from trailbench.pipeline.cluster import RUN_LOCK, begin_run
from trailbench.pipeline.fingerprint import WORKFLOW
from trailbench.pipeline.plan import Plan

_running = FileLock(RUN_LOCK, blocking=False, thread_local=False)


def prepare() -> Path:
    """Sets up the jobs' environment, and returns a file that the first rules must take as input.

    The file lives and dies with Snakemake's record of what each output was made from. Without that record, Snakemake
    would take any old output for current.
    """
    become_owner()
    # Jobs must run the code that was fingerprinted, even if another checkout is the installed one.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(WORKFLOW), os.environ.get("PYTHONPATH")]))
    record = RUNTIME / "record"
    if not record.exists():
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("Outputs older than this file are of unknown origin.\n")
    return record


def start(plan: Plan, on_cluster: bool) -> None:
    """Snakemake's own lock outlives `kill -9` and then blocks the next run. This one dies with its process."""
    try:
        _running.acquire()
    except Timeout:
        sys.exit("trailbench: another run is at work in this folder.")
    try:
        if on_cluster:
            begin_run(plan.settings.preset)
        record_criteria(plan.criteria)
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")


def finish() -> None:
    stop_server()
    record_results()
