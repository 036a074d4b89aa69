"""What all jobs know of the one server, and so of who owns the card. On a cluster, each job has its own."""

import os
import socket
import threading
import uuid
from pathlib import Path

from msgspec import Struct

from trailbench.hardware import cuda_card
from trailbench.layout import RUNTIME
from trailbench.models.owner import Process
from trailbench.storage import read_json

_JOB = "TRAILBENCH_JOB"

# If less than this is free, some other server holds the card.
_LEAST_FREE_MIB = 3072
_reserved = threading.Event()


class Server(Struct):
    """The stored record of a vLLM server that trailbench started."""

    arguments: list[str]
    process: Process
    owner: Process
    port: int
    ready: bool = False
    kv_tokens: int | None = None


def keep_apart() -> None:
    """Give this process and its children a state folder of their own, so that they share no other job's server."""
    job_id = os.environ.get("SLURM_JOB_ID", "job")
    os.environ[_JOB] = f"{socket.gethostname()}-{job_id}-{uuid.uuid4().hex[:8]}"


def folder() -> Path:
    """Return the folder of the server's state, lock and logs."""
    return RUNTIME / "vllm" / os.environ.get(_JOB, "")


def state_file() -> Path:
    """Return the path of the server's stored record."""
    return folder() / "server.json"


def running_server() -> Server | None:
    """Return the recorded server, if its process is still alive."""
    try:
        server = read_json(state_file(), Server)
    except FileNotFoundError:
        return None
    return server if server.process.is_alive() else None


def reserve_card() -> None:
    """Keep this process off the card, which its server may need at any cache miss."""
    _reserved.set()


def card_is_free() -> bool:
    """Say whether this process may load a model on the card: no server needs it, and it has room."""
    if _reserved.is_set() or running_server():
        return False
    card = cuda_card()
    return card is not None and card.free_mib >= _LEAST_FREE_MIB
