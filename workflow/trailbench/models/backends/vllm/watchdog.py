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
    """End a server and its workers, and wait until they have let go of the card."""
    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(group, signal_number)
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline:
            if not any(_is_alive_in_group(process, group) for process in psutil.process_iter()):
                return
            time.sleep(0.1)


def _is_alive_in_group(process: psutil.Process, group: int) -> bool:
    try:
        return os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE
    except (OSError, psutil.Error):
        return False


def watch(owner: Process, server: Process) -> None:
    """Wait until the owner or the server is gone, and then end all of the server's processes."""
    while owner.is_alive() and server.is_alive():
        time.sleep(0.25)
    end_group(server.pid)


if __name__ == "__main__":
    run_owner, vllm_server = msgspec.json.decode(sys.argv[1], type=tuple[Process, Process])
    watch(run_owner, vllm_server)
