"""Starting, reusing, swapping and stopping the server."""

import os
import re
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec

from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import TrailbenchError
from trailbench.hardware import cuda_card
from trailbench.models.backends.vllm import watchdog
from trailbench.models.backends.vllm.command import (
    FIXED_KV_CACHE,
    diagnose,
    kv_tokens,
    lacks_extensible_cache,
    placement_arguments,
    serve_arguments,
)
from trailbench.models.backends.vllm.state import Server, folder, running_server, state_file
from trailbench.models.environments import program
from trailbench.models.owner import Process, owner
from trailbench.storage import locked, write_json


def ensure_server(model: ChatModel, runtime: Runtime) -> Server:
    """Return a ready server for the model: the one that is up, or a new one that replaces it."""
    executable = runtime.vllm.executable or program(runtime.cache, "vllm", "vllm")
    arguments = [executable, *serve_arguments(model)]
    with locked(folder() / "lock"):
        server = running_server()
        if server and _can_reuse(server, arguments):
            return server
        _stop(server)
        return _start(model, runtime, arguments)


def _can_reuse(server: Server, arguments: list[str]) -> bool:
    """Say whether this run started the server with these arguments, and the server is ready and healthy."""
    if not server.ready or server.arguments != arguments:
        return False
    return server.owner == owner() and _is_healthy(server.port)


def _start(model: ChatModel, runtime: Runtime, arguments: list[str]) -> Server:
    """Start a server and wait until it is ready, or raise an error that says why it did not start."""
    log_name = re.sub(r"[^\w.-]", "_", model.name).lstrip("._")
    log = folder() / f"{log_name}.log"
    print(f"Starting vLLM with {model.name}; its log is {log}", file=sys.stderr)
    # `vllm.executable` may name an older release than ours, so a second try leaves out the flag that it would refuse.
    for left_out in (None, FIXED_KV_CACHE):
        server = _launch(arguments, left_out, runtime.vllm.memory_share, log)
        problem = _wait_until_healthy(server, runtime.vllm.start_timeout)
        log_text = log.read_text(encoding="utf-8", errors="replace")
        if not problem:
            server.ready = True
            server.kv_tokens = kv_tokens(log_text)
            write_json(state_file(), server)
            return server
        _stop(server)
        if not lacks_extensible_cache(log_text):
            break
    raise TrailbenchError(f"vLLM {problem} with {model.name}.\n{diagnose(log_text)}\nThe whole log is {log}.")


def stop_server() -> None:
    """Stop this run's server, if it has one. This takes no lock, since a start in progress holds the lock."""
    server = running_server()
    if server and server.owner == owner():
        _stop(server)


def _stop(server: Server | None) -> None:
    """End the server's processes, if there is a server, and delete the state file."""
    if server:
        watchdog.end_group(server.process.pid)
    state_file().unlink(missing_ok=True)


def _launch(arguments: list[str], left_out: str | None, memory_share: float, log: Path) -> Server:
    """Start a server on a free port, without the argument `left_out`, and start its watchdog."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        _, port = listener.getsockname()
    command = [argument for argument in arguments if argument != left_out]
    command += placement_arguments(port, cuda_card(), memory_share)
    with log.open("wb") as output:
        try:
            pid = _detach(command, output.fileno(), _environment(arguments[0]))
        except OSError as error:
            raise TrailbenchError(f"vLLM cannot be started: {error}. Check `vllm.executable`.") from error
        server = Server(arguments, Process.of(pid), owner(), port)
        watched = msgspec.json.encode([server.owner, server.process]).decode()
        _detach([sys.executable, "-m", watchdog.__name__, watched], output.fileno(), dict(os.environ))
    write_json(state_file(), server)
    return server


def _detach(command: list[str], output: int, environment: dict[str, str]) -> int:
    """Start a command in a session of its own, writing to the descriptor `output`, and return its process id."""
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, start_new_session=True
    ).pid


def _environment(executable: str) -> dict[str, str]:
    """Return the environment variables to start vLLM with."""
    # VLLM_API_KEY would lock us out of our own server.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VLLM_API_KEY")}
    if os.sep in executable:  # it runs tools that are installed beside it, such as ninja
        environment["PATH"] = f"{Path(executable).absolute().parent}{os.pathsep}{environment.get('PATH', '')}"
    # Wherever it finds nvcc, vLLM would compile this sampler at start-up, which takes minutes and can fail.
    environment.setdefault("VLLM_USE_FLASHINFER_SAMPLER", "0")
    return environment | {"VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1", "VLLM_LOGGING_LEVEL": "INFO"}


def _wait_until_healthy(server: Server, timeout: float) -> str | None:
    """Wait until the server is healthy, and return None. If it dies or times out, say what went wrong."""
    deadline = time.monotonic() + timeout
    while not _is_healthy(server.port):
        if not server.process.is_alive():
            return "died while starting"
        if time.monotonic() > deadline:
            return f"was not ready within `vllm.start_timeout` ({timeout:g} s)"
        time.sleep(0.25)
    return None


def _is_healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
