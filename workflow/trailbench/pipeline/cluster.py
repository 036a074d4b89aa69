"""A job on a cluster is a Snakemake of its own, which reads the rules again. This keeps it true to its run.

All that it is told comes in the environment, which Slurm hands on.
"""

import atexit
import fcntl
import os
import sys
import threading
import time
import uuid

from trailbench.errors import TrailbenchError
from trailbench.layout import RUNTIME
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.backends.vllm.state import keep_apart
from trailbench.pipeline.rerun_tokens import freeze_tokens
from trailbench.storage import write_bytes

RUN_LOCK = RUNTIME / "run.lock"
CHECK_SECONDS = 15.0
_LATEST = RUNTIME / "run"
_RUN = "TRAILBENCH_RUN"
_PRESET = "TRAILBENCH_RUN_PRESET"


def begin_run(preset: str) -> None:
    """Give the run a name that its jobs inherit. The Snakemake that submits calls this, once it holds the lock."""
    os.environ |= {_RUN: uuid.uuid4().hex, _PRESET: preset}
    write_bytes(_LATEST, os.environ[_RUN].encode())


def join_run() -> dict[str, str]:
    """Tie a job's Snakemake to its run, and return the settings that must not follow this node's hardware."""
    freeze_tokens()
    keep_apart()
    atexit.register(stop_server)  # before Slurm gives the card to the next job
    if "SLURM_JOB_ID" in os.environ and "SLURM_GPUS_ON_NODE" not in os.environ:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""  # not every cluster hides the cards of other jobs
    if _RUN not in os.environ:
        return {}
    if not run_goes_on():
        raise TrailbenchError(
            "The run that sent this job holds no lock on the working folder. Either it has ended, or the file system"
            " does not share locks between nodes, which the cache and the budget need. See docs/cluster.md."
        )
    threading.Thread(target=_exit_with_run, daemon=True).start()
    return {"preset": os.environ[_PRESET]}


def run_goes_on() -> bool:
    """Say whether the run that sent this job is alive. Its process is on another host, so its lock tells."""
    try:
        with RUN_LOCK.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return _LATEST.read_text() == os.environ[_RUN]
    except FileNotFoundError:
        pass
    return False


def _exit_with_run() -> None:
    while run_goes_on():
        time.sleep(CHECK_SECONDS)
    print("trailbench: the run that sent this job has ended.", file=sys.stderr, flush=True)
    os._exit(1)
