"""The process that owns a run: Snakemake. Nothing that the run started may outlive it.

On a cluster, a job's owner is the Snakemake that runs it on its node.
"""

import os
import threading
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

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


class Process(Struct, frozen=True):
    """A process, told apart from others with the same number by when it started, and on which boot of which host."""

    pid: int
    started: float
    boot: str = ""

    @classmethod
    def of(cls, pid: int) -> "Process":
        return cls(pid, _started(psutil.Process(pid)), _BOOT)

    def is_alive(self) -> bool:
        """On this host."""
        if self.boot != _BOOT:
            return False
        try:
            process = psutil.Process(self.pid)
            return abs(_started(process) - self.started) < 1.5 and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False


def _started(process: psutil.Process) -> float:
    # Counted from boot, since the date of the boot moves whenever the clock is set.
    return round(process.create_time() - psutil.boot_time(), 2)


def become_owner() -> None:
    """Makes this process the owner of all that it starts."""
    os.environ[_VARIABLE] = msgspec.json.encode(Process.of(os.getpid())).decode()


def owner() -> Process:
    """The run's owner. Outside Snakemake, that is this process."""
    named = os.environ.get(_VARIABLE)
    return msgspec.json.decode(named, type=Process) if named else _process(os.getpid())


_process = cache(Process.of)


def exit_with_owner() -> None:
    """Ends this process when its owner is killed, or it would go on spending with nobody watching."""
    if (watched := owner()).pid == os.getpid():
        return

    def watch() -> None:
        while watched.is_alive():
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run_folder(of: Process | None = None) -> Path:
    """For what the jobs of one run tell each other. A process that is its own owner has a temporary one."""
    if of is None and (of := owner()).pid == os.getpid():
        return Path(_own_folder().name)
    return RUNS / digest(of)[:16]


@cache
def _own_folder() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="trailbench-")
