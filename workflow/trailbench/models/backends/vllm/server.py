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
    """A ready server for the model: the one that is up, or a new one in its place."""
    arguments = [runtime.vllm.executable or program(runtime.cache, "vllm", "vllm"), *serve_arguments(model)]
    with locked(folder() / "lock"):
        server = running_server()
        ours = server and server.ready and server.arguments == arguments and server.owner == owner()
        if server and ours and _is_healthy(server.port):
            return server
        _stop(server)
        log = folder() / (re.sub(r"[^\w.-]", "_", model.name).lstrip("._") + ".log")
        print(f"Starting vLLM with {model.name}; its log is {log}", file=sys.stderr)
        # `vllm.executable` may name an older release than ours.
        for left_out in (None, FIXED_KV_CACHE):
            server = _launch(arguments, left_out, runtime.vllm.memory_share, log)
            problem = _wait_until_healthy(server, runtime.vllm.start_timeout)
            said = log.read_text(encoding="utf-8", errors="replace")
            if not problem:
                server.ready, server.kv_tokens = True, kv_tokens(said)
                write_json(state_file(), server)
                return server
            _stop(server)
            if not lacks_extensible_cache(said):
                break
        raise TrailbenchError(f"vLLM {problem} with {model.name}.\n{diagnose(said)}\nThe whole log is {log}.")


def stop_server() -> None:
    """Stops this run's server, if it has one. That takes no lock, since a start in progress holds it."""
    server = running_server()
    if server and server.owner == owner():
        _stop(server)


def _stop(server: Server | None) -> None:
    if server:
        watchdog.end_group(server.process.pid)
    state_file().unlink(missing_ok=True)


def _launch(arguments: list[str], left_out: str | None, memory_share: float, log: Path) -> Server:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    command = [*(each for each in arguments if each != left_out), *placement_arguments(port, cuda_card(), memory_share)]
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
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, start_new_session=True
    ).pid


def _environment(executable: str) -> dict[str, str]:
    # VLLM_API_KEY would lock us out of our own server.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VLLM_API_KEY")}
    if os.sep in executable:  # it runs tools that are installed beside it, such as ninja
        environment["PATH"] = f"{Path(executable).absolute().parent}{os.pathsep}{environment.get('PATH', '')}"
    # Wherever it finds nvcc, vLLM would compile this sampler at start-up, which takes minutes and can fail.
    environment.setdefault("VLLM_USE_FLASHINFER_SAMPLER", "0")
    return environment | {"VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1", "VLLM_LOGGING_LEVEL": "INFO"}


def _wait_until_healthy(server: Server, timeout: float) -> str | None:
    """What went wrong, if anything."""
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
