"""The process that owns a run: Snakemake. Nothing that the run started may outlive it.

On a cluster, a job's owner is the Snakemake that runs it on its node.
"""

import atexit
import os
import shutil
import threading
import time
import uuid
from functools import cache
from pathlib import Path
from tempfile import gettempdir

import msgspec
import psutil
from msgspec import Struct

from trailbench.layout import RUNTIME
from trailbench.storage import digest

RUNS = RUNTIME / "runs"
_VARIABLE = "TRAILBENCH_OWNER"
# Not the host's name, which changes when a laptop joins another network.
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_BOOT = _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else ""
# Two readings of one process's start time may differ by this many seconds.
_START_TOLERANCE = 1.5


class Process(Struct, frozen=True):
    """A process, told apart from others with the same number by when it started, and on which boot of which host."""

    pid: int
    started: float
    boot: str = ""

    @classmethod
    def of(cls, pid: int) -> "Process":
        """Identify the running process that has this id."""
        return cls(pid, _started(psutil.Process(pid)), _BOOT)

    def is_alive(self) -> bool:
        """Say whether the process is still running on this host."""
        if self.boot != _BOOT:
            return False
        try:
            process = psutil.Process(self.pid)
            is_same_process = abs(_started(process) - self.started) < _START_TOLERANCE
            return is_same_process and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False


def _started(process: psutil.Process) -> float:
    """Return when a process started, in seconds after boot, since the boot's date moves whenever the clock is set."""
    return round(process.create_time() - psutil.boot_time(), 2)


def become_owner() -> None:
    """Make this process the owner of all that it starts."""
    os.environ[_VARIABLE] = msgspec.json.encode(Process.of(os.getpid())).decode()


def owner() -> Process:
    """Return the run's owner. Outside Snakemake, that is this process."""
    encoded = os.environ.get(_VARIABLE)
    if encoded:
        return msgspec.json.decode(encoded, type=Process)
    return _cached_process(os.getpid())


_cached_process = cache(Process.of)


def exit_with_owner() -> None:
    """End this process when its owner is killed, or it would go on spending with nobody watching."""
    watched = owner()
    if watched.pid == os.getpid():
        return

    def watch() -> None:
        while watched.is_alive():
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run_folder(of: Process | None = None) -> Path:
    """Return the folder through which the jobs of one run tell each other things.

    `of` is the run's owner, and by default this process's. A process that is its own owner gets a temporary folder.
    """
    if of is None:
        of = owner()
        if of.pid == os.getpid():
            return _temporary_folder()
    return RUNS / digest(of)[:16]


@cache
def _temporary_folder() -> Path:
    """Name a folder that is removed when this process ends. It is made only once something is written to it."""
    folder = Path(gettempdir(), f"trailbench-{uuid.uuid4().hex}")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
