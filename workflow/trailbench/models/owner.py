"""The process that owns a run: Snakemake. Nothing that the run started may outlive it."""

import os
import threading
import time

import psutil
from msgspec import Struct

_VARIABLE = "TRAILBENCH_OWNER"


class Process(Struct, frozen=True):
    """A process, told apart from a later one with the same number by when it started."""

    pid: int
    started: float

    @classmethod
    def of(cls, pid: int) -> "Process":
        return cls(pid, _started(psutil.Process(pid)))

    def is_alive(self) -> bool:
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
    this = Process.of(os.getpid())
    os.environ[_VARIABLE] = f"{this.pid}:{this.started}"


def owner() -> Process:
    """The run's owner. Outside Snakemake, that is this process."""
    if _VARIABLE not in os.environ:
        become_owner()
    pid, started = os.environ[_VARIABLE].split(":")
    return Process(int(pid), float(started))


def exit_with_owner() -> None:
    """Ends this process when its owner is killed, or it would go on spending with nobody watching."""
    watched = owner()

    def watch() -> None:
        while watched.is_alive():
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
