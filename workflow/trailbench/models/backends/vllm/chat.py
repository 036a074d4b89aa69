"""The `vllm` backend: an endpoint whose server is ours to keep up."""

import threading

from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.endpoint import Endpoint
from trailbench.models.backends.endpoint_chat import complete_at
from trailbench.models.backends.interface import Completion, Request
from trailbench.models.backends.vllm.server import ensure_server
from trailbench.models.backends.vllm.state import Server, folder

MOST_RESTARTS = 3


class VllmChat:
    """A chat model on our own vLLM server, which is started when this is created."""

    def __init__(self, model: ChatModel, runtime: Runtime) -> None:
        self._model = model
        self._runtime = runtime
        self._checking = threading.Lock()
        self._may_have_died = False
        self._restarts = 0
        self._attach(ensure_server(model, runtime))

    def prepare(self) -> None:
        """Check the server after a fault, and start it again if it has died."""
        with self._checking:
            if self._restarts > MOST_RESTARTS:
                raise TrailbenchError(f"vLLM keeps dying. See its log in {folder()}, and lower `vllm.memory_share`.")
            if not self._may_have_died:
                return
            server = ensure_server(self._model, self._runtime)
            self._may_have_died = False
            if server.process != self._server.process:
                self._restarts += 1
                self._attach(server)

    def complete(self, request: Request) -> Completion:
        """Send the request once, and remember any fault that suggests that the server has died."""
        try:
            return complete_at(self._endpoint, self._model, request)
        except Failure as failure:
            if failure.kind in ("connection_error", "server_error"):
                self._may_have_died = True
            raise

    def slots(self, tokens: int) -> int:
        """Return how many conversations of this many tokens the KV cache holds, up to `concurrency`.

        With more, agents would evict each other's prefixes between turns.
        """
        capacity = self._server.kv_tokens or self._model.context
        return max(1, min(self._model.concurrency, capacity // tokens))

    def _attach(self, server: Server) -> None:
        """Send all further requests to this server."""
        self._server = server
        self._endpoint = Endpoint(self._model, f"http://127.0.0.1:{server.port}/v1")
