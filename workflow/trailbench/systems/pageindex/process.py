"""Our end of the worker: starting it, and handing it tasks."""

import os
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from trailbench.errors import Failure, TrailbenchError
from trailbench.models.environments import environment_marker, program
from trailbench.models.relay import Relay
from trailbench.storage import digest, file_digest
from trailbench.systems.pageindex import worker

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL")
_OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "HF_HUB_OFFLINE": "1",
    "NO_PROXY": "*",
    "PYTHON_DOTENV_DISABLED": "1",  # the SDK would load the keys in any .env above its folder
}


class SdkResult(Struct):
    """What the worker sends back for one task."""

    seconds: float
    """The CPU time that the SDK took."""
    answer: str = ""
    cut_off: bool = False
    error: str | None = None
    """Why the SDK gave up."""


class _RunningWorker(NamedTuple):
    """The worker's process, and the socket on which it is sent a new socket for each task."""

    process: subprocess.Popen[bytes]
    control: socket.socket


class PageIndexProcess:
    """The worker that runs the SDK. It starts with the first task, and ends when this object or this process does."""

    def __init__(self, cache: str) -> None:
        self._marker = environment_marker(cache, "pageindex")
        self._python = program(cache, "pageindex", "python")
        self.home = Path(cache).absolute() / "pageindex-scratch"
        # The version is in each cached index's key, so any edit to worker.py has every PDF indexed again.
        self.version = digest([self._marker.parent.name, file_digest(Path(worker.__file__))])
        self._lock = threading.Lock()
        self._running: _RunningWorker | None = None

    def run(self, task: Literal["index", "ask"], store: Path, relay: Relay, **arguments: object) -> SdkResult:
        """Run a task with the relay open. If a model call failed, raise that failure and not the SDK's report of it."""
        order = {"task": task, "store": str(store.absolute()), "url": relay.url, "token": relay.token}
        line = b""
        with relay, suppress(ConnectionError), self._channel() as channel, channel.makefile("rb") as replies:
            channel.sendall(msgspec.json.encode(order | {"arguments": arguments}) + b"\n")
            line = replies.readline()
        if relay.fault:
            raise relay.fault
        if not line.endswith(b"\n"):
            raise Failure("crashed", "the PageIndex SDK's process died")
        return msgspec.json.decode(line, type=SdkResult)

    def _channel(self) -> socket.socket:
        """Open a socket to the worker for one task, first starting the worker if it is not running."""
        with self._lock:
            if self._running is None or self._running.process.poll() is not None:
                self._running = self._start()
            ours, theirs = socket.socketpair()
            with theirs:
                socket.send_fds(self._running.control, [b"."], [theirs.fileno()])
            return ours

    def _start(self) -> _RunningWorker:
        """Start the worker in the SDK's environment, and wait until it says that it is ready."""
        if not self._marker.exists():
            raise TrailbenchError("The PageIndex SDK's environment is gone. Run with `--forcerun build_pageindex`.")
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [self._python, "-I", worker.__file__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=self.home,
                env=inherited | _OFFLINE | {"HOME": str(self.home), "TMPDIR": str(self.home)},
                start_new_session=True,
            )
        if not ours.recv(1):
            raise TrailbenchError("The PageIndex SDK did not start, for the reason above.")
        return _RunningWorker(process, ours)
