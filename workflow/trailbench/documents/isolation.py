"""Reads a file within limits, so that one which hangs or crashes a parser costs only itself.

The work is done in a forked child. Its timers are the kernel's, and end it even in the middle of a parser's own code.
"""

import ctypes
import faulthandler
import os
import pickle
import resource as limits
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NoReturn, TypeVar, cast

from trailbench.documents.prerequisites import Prerequisite, relied_on
from trailbench.errors import StorageError
from trailbench.records.documents import Reading

T = TypeVar("T")

MB = 1_000_000
# A busy machine may give a job a small share of a core.
WALL_FACTOR = 30
WATCH_SECONDS = 0.25
_SET_PARENT_DEATH_SIGNAL = 1
# The time limit of this process. It is 0 outside a child.
_seconds = 0.0


class UnreadableError(Exception):
    """A file cannot be read. The message is the cause, worded to follow the document's name."""


def guarded(work: Callable[[], T], path: Path, reading: Reading, doing: str, isolate: bool = True) -> T:
    """Return what `work` makes of a file. However that goes wrong, the error is an `UnreadableError`."""

    def attempt() -> T:
        try:
            size = path.stat().st_size / MB
            if size > reading.max_file_mb:
                raise UnreadableError(f"it is {size:,.1f} MB, and max_file_mb is {reading.max_file_mb:g}")
            return work()
        except (UnreadableError, StorageError):  # a full disk is no fault of the file's
            raise
        except Exception as error:  # files are odd in ways without number, and one must not stop the run
            if isinstance(error, OSError) and error.filename == str(path):
                raise UnreadableError(f"it cannot be opened: {error.strerror}") from error
            raise UnreadableError(f"{doing} it failed: {error!r}") from error

    return isolated(attempt, reading) if isolate else attempt()


def renew(share: float = 1) -> None:
    """Restart the time limit at `share` times its length, as work makes progress. Outside a child, do nothing."""
    if _seconds:
        signal.setitimer(signal.ITIMER_PROF, _seconds * share)
        signal.setitimer(signal.ITIMER_REAL, _seconds * share * WALL_FACTOR)


def isolated(work: Callable[[], T], reading: Reading) -> T:
    """Run `work` in a child process, within the limits on time and memory, and return its result or raise its error."""
    receiving, sending = os.pipe()
    parent = os.getpid()
    child = os.fork()
    if child == 0:
        end_with_parent(parent)
        os.close(receiving)
        _run_child(work, sending, reading.max_seconds)
    os.close(sending)
    try:
        with os.fdopen(receiving, "rb") as pipe:
            _watch(child, pipe, reading.max_memory_mb)
            sent = pipe.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        _, status = os.waitpid(child, 0)
    code = os.waitstatus_to_exitcode(status)
    if code:
        raise UnreadableError(_why_ended(code, reading))
    outcome, prerequisites = cast("tuple[T | Exception, set[Prerequisite]]", pickle.loads(sent))
    relied_on.update(prerequisites)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def end_with_parent(parent: int) -> None:
    """Have the kernel kill this forked process when its parent ends, or it would go on holding the parent's locks."""
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def _run_child(work: Callable[[], object], sending: int, seconds: float) -> NoReturn:
    """Do the work under the timers, send its result or error down the pipe, and exit."""
    global _seconds
    try:
        _seconds = seconds
        faulthandler.disable()
        limits.setrlimit(limits.RLIMIT_CORE, (0, 0))  # a core file would hold the passwords
        for timer in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(timer, signal.SIG_DFL)
        renew()
        try:
            outcome = work()
        except Exception as error:
            outcome = error
        with os.fdopen(sending, "wb") as pipe:
            pickle.dump((outcome, relied_on), pipe)
        os._exit(0)
    finally:
        os._exit(1)


def _watch(child: int, pipe: BinaryIO, most_mb: float) -> None:
    """Wait until the child replies or ends, and raise `UnreadableError` if it takes too much memory meanwhile."""
    while True:
        ready, _, _ = select.select([pipe], [], [], WATCH_SECONDS)
        if ready:
            return
        # Most children finish before psutil is worth importing.
        import psutil

        with suppress(psutil.NoSuchProcess):
            # A child starts with its parent's own memory, and with none of the libraries that the parent has mapped.
            child_memory = psutil.Process(child).memory_info()
            parent_memory = psutil.Process().memory_info()
            growth = (child_memory.rss - child_memory.shared) - (parent_memory.rss - parent_memory.shared)
            if growth > most_mb * MB:
                raise UnreadableError(f"the parser ran out of memory, and max_memory_mb is {most_mb:g}")


def _why_ended(code: int, reading: Reading) -> str:
    """Explain a child's exit code, which is minus the signal's number if a signal ended it."""
    if -code in (signal.SIGPROF, signal.SIGALRM):
        return f"the parser timed out, and max_seconds is {reading.max_seconds:g}"
    if -code == signal.SIGKILL:
        return "the parser was killed, most likely for want of memory"
    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
    return f"it crashed the parser ({cause})"
