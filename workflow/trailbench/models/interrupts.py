"""After Ctrl-C no request is sent. Those in flight are paid for, so they are waited for and cached."""

import threading
import time

from trailbench.errors import TrailbenchError
from trailbench.models.owner import owner, run_folder
from trailbench.storage import write_bytes

_FLAG_FILE = "interrupted"
_CHECK_SECONDS = 0.25

interrupted = threading.Event()
"""Only the main thread hears Ctrl-C. It sets this while it waits for the others."""


class Interrupted(TrailbenchError):
    """The user pressed Ctrl-C, so no further request is sent."""

    def __init__(self) -> None:
        super().__init__("Interrupted. Run again to carry on.")


def interrupt_jobs() -> None:
    """Tell this run's jobs to stop. The run's owner calls this, as its jobs may not have got the signal."""
    write_bytes(run_folder(owner()) / _FLAG_FILE, b"")


def stop_if_interrupted() -> None:
    """Raise `Interrupted` if this process or its run has been interrupted."""
    if interrupted.is_set() or (run_folder() / _FLAG_FILE).exists():
        raise Interrupted


def sleep(seconds: float) -> None:
    """Sleep, but raise `Interrupted` as soon as the run is interrupted."""
    deadline = time.monotonic() + seconds
    while True:
        remaining = deadline - time.monotonic()
        if remaining <= 0:
            return
        interrupted.wait(min(remaining, _CHECK_SECONDS))
        stop_if_interrupted()
