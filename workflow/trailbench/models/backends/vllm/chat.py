"""The `vllm` backend: an endpoint whose server is ours to keep up."""

import threading

from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.endpoint import Endpoint, complete_at
from trailbench.models.backends.interface import Completion, Request
from trailbench.models.backends.vllm.server import ensure_server
from trailbench.models.backends.vllm.state import Server, folder

MOST_RESTARTS = 3


class VllmChat:
    def __init__(self, model: ChatModel, runtime: Runtime) -> None:
        self._model = model
        self._runtime = runtime
        self._checking = threading.Lock()
        self._in_doubt = False
        self._restarts = 0
        self._attach(ensure_server(model, runtime))

    def prepare(self) -> None:
        """After a fault, makes sure of the server, and starts it again if it has died."""
        with self._checking:
            if self._restarts > MOST_RESTARTS:
                raise TrailbenchError(f"vLLM keeps dying. See its log in {folder()}, and lower `vllm.memory_share`.")
            if not self._in_doubt:
                return
            server = ensure_server(self._model, self._runtime)
            self._in_doubt = False
            if server.process != self._server.process:
                self._restarts += 1
                self._attach(server)

    def complete(self, request: Request) -> Completion:
        try:
            return complete_at(self._endpoint, self._model, request)
        except Failure as failure:
            self._in_doubt |= failure.kind in ("connection_error", "server_error")
            raise

    def slots(self, tokens: int) -> int:
        """As many as the KV cache holds. With more, agents would evict each other's prefixes between turns."""
        capacity = self._server.kv_tokens or self._model.context
        return max(1, min(self._model.concurrency, capacity // tokens))

    def _attach(self, server: Server) -> None:
        self._server = server
        self._endpoint = Endpoint(self._model, f"http://127.0.0.1:{server.port}/v1")
