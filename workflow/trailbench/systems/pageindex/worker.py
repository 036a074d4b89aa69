"""The program that runs in the SDK's environment. It cannot import trailbench.

Importing the SDK takes many seconds, so this does it once and forks for each task. A crash then costs one task, and a
large PDF's memory is handed back. Standard input is a socket, which delivers another socket for each task.
"""

import gc
import json
import os
import signal
import socket
import sys
import traceback
from concurrent.futures import BrokenExecutor
from importlib import import_module
from typing import Any

# The relay supplies the real name. Given that, LiteLLM would pick an API and fetch a tokenizer to suit it.
MODEL = "openai/relayed"
# The relay has the time-outs. A call may rightly wait there for hours, behind others or while a server starts.
PATIENCE = 7 * 24 * 3600

# What the SDK would import on first use, in every fork, and be charged the time of.
_PRELOADED = (
    "litellm",
    "agents.extensions.models.litellm_model",
    "agents.mcp",
    "openai.resources",
    "pageindex.flash",
    "pageindex.local_chat",
)


def index(client: Any, pdf: str) -> dict[str, Any]:
    from pageindex import PageIndexAPIError

    try:
        client.submit_document(pdf)
    except PageIndexAPIError as error:
        if "mode='standard'" not in str(error):
            raise
        client.submit_document(pdf, mode="standard")  # its own advice, where the layout shows no headings
    return {}


def ask(client: Any, question: str, instructions: str, doc_id: str | None, max_turns: int) -> dict[str, Any]:
    reply = client.chat(
        question, protocol="chat_completions", instructions=instructions, doc_id=doc_id, max_turns=max_turns
    )
    choice = reply["choices"][0]
    return {"answer": choice["message"]["content"], "cut_off": choice["finish_reason"] == "length"}


def perform(task: str, store: str, url: str, token: str, arguments: dict[str, Any]) -> dict[str, Any]:
    from pageindex import PageIndexAPIError, PageIndexLocalClient

    backend = {"base_url": url, "api_key": token, "timeout": PATIENCE}
    try:
        client = PageIndexLocalClient(
            index_model=MODEL, chat_model=MODEL, storage_path=store, index_backend=backend, chat_backend=backend
        )
        result = index(client, **arguments) if task == "index" else ask(client, **arguments)
    except PageIndexAPIError as error:
        if isinstance(error.__cause__, MemoryError | BrokenExecutor):  # the machine's fault, and not the document's
            raise
        result = {"error": str(error)}
    return result | {"seconds": sum(os.times()[:4])}


def _work(channel: socket.socket) -> None:
    """The whole life of a fork. If it sends nothing back, it crashed."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # the SDK waits for processes of its own
    try:
        result = perform(**json.loads(channel.makefile("rb").readline()))
        channel.sendall(json.dumps(result).encode() + b"\n")
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def main() -> None:
    for module in _PRELOADED:
        import_module(module)
    gc.freeze()  # or each fork's collector would copy all the memory that they share
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    control.sendall(b".")
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            channel.set_inheritable(False)
            if os.fork() == 0:
                control.close()
                _work(channel)
    os.killpg(os.getpid(), signal.SIGKILL)  # the job has ended, however it did, and no fork may outlive it


if __name__ == "__main__":
    main()
