"""A process that stops the server when the run's owner is gone, however it went."""

import os
import signal
import sys
import time
from contextlib import suppress

import msgspec
import psutil

from trailbench.models.owner import Process

GRACE_SECONDS = 20.0


def end_group(group: int) -> None:
    """Ends a server and its workers, and waits until they have let go of the card."""
    for ending in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(group, ending)
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline:
            if not any(_lives_in(process, group) for process in psutil.process_iter()):
                return
            time.sleep(0.1)


def _lives_in(process: psutil.Process, group: int) -> bool:
    try:
        return os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE
    except (OSError, psutil.Error):
        return False


def watch(owner: Process, server: Process) -> None:
    while owner.is_alive() and server.is_alive():
        time.sleep(0.25)
    end_group(server.pid)


if __name__ == "__main__":
    watch(*msgspec.json.decode(sys.argv[1], type=tuple[Process, Process]))
