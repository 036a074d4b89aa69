"""After Ctrl-C no request is sent. Those in flight are paid for, so they are waited for and cached."""

import threading
import time

from trailbench.errors import TrailbenchError
from trailbench.models.owner import owner, run_folder
from trailbench.storage import write_bytes

_NOTE = "interrupted"
_CHECK_SECONDS = 0.25

interrupted = threading.Event()
"""Only the main thread hears Ctrl-C. It sets this while it waits for the others."""


class Interrupted(TrailbenchError):
    def __init__(self) -> None:
        super().__init__("Interrupted. Run again to carry on.")


def interrupt_jobs() -> None:
    """For the run's owner, whose jobs may not have been sent the signal."""
    write_bytes(run_folder(owner()) / _NOTE, b"")


def stop_if_interrupted() -> None:
    if interrupted.is_set() or (run_folder() / _NOTE).exists():
        raise Interrupted


def sleep(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        interrupted.wait(min(left, _CHECK_SECONDS))
        stop_if_interrupted()
