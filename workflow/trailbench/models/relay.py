"""A loopback endpoint through which another program uses one of our models.

The program chooses the messages and the tools. The model, its sampling settings and its key stay ours, and each call
passes the cache, the wallet, the retries and the meter.
"""

import secrets
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

import msgspec

from trailbench.errors import Failure
from trailbench.models.backends.interface import Completion, Request
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat, ChatResult
from trailbench.models.schemas import without_thinking
from trailbench.records.usage import Usage
from trailbench.storage import digest

Json = dict[str, Any]

_FORWARDED = ("messages", "tools", "tool_choice")


def forward(chat: Chat, request: Json, meter: Meter) -> Json:
    """Return the model's reply to another program's request, as a choice in OpenAI's format."""
    key = chat.key("relayed", request)
    return chat.once(key, request["messages"], lambda: _call(chat, request), meter)


def _call(chat: Chat, request: Json) -> ChatResult:
    """Send a request to the model, and return its reply or its failure as a cache entry."""
    result = ChatResult(Usage(), context=chat.model.context)
    try:
        completion = chat.send(chat.connect(), Request([], {}, chat.seed, relayed=request))
        result.usage = completion.usage
        chat.check_prompt(request["messages"], completion)
        chat.check_output_room(completion)
        result.reply = _choice(completion, request)
    except Failure as failure:
        result.failure, result.message = failure.kind, str(failure)
    return result


def _choice(completion: Completion, request: Json) -> Json:
    """Turn a completion into a choice in OpenAI's format. Calling a tool that was not offered is a `Failure`."""
    message: Json = {"role": "assistant", "content": without_thinking(completion.text)}
    if completion.cut_off or not completion.tool_calls:  # half a call is no call
        return {"index": 0, "message": message, "finish_reason": "length" if completion.cut_off else "stop"}
    tools = [] if request.get("tool_choice") == "none" else request.get("tools", [])
    calls = []
    for number, call in enumerate(completion.tool_calls):
        function = call.get("function") or {}
        name = function.get("name")
        if name not in [tool["function"]["name"] for tool in tools]:
            raise Failure("invalid_reply", f"the model called `{name}`, which it was not offered")
        # A client would make up a missing id at random, and its next prompt would then miss the cache.
        call_id = call.get("id") or digest([request, number])[:9]
        calls.append(call | {"id": call_id, "type": "function"})
    return {"index": 0, "message": message | {"tool_calls": calls}, "finish_reason": "tool_calls"}


class Relay(ThreadingHTTPServer):
    """A server for one question or one document, which runs for the length of a `with` block.

    `reply` answers each request, as `forward` does. `slots` says how many requests may be in flight.
    """

    daemon_threads = False  # so that closing waits until every call in flight is metered
    request_queue_size = 256

    def __init__(self, reply: Callable[[Json], Json], slots: Callable[[], int]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.token = secrets.token_hex(16)
        """Other users of this machine can reach the port, and must not spend through it."""
        self.overflows: dict[str, Failure] = {}
        """The context overflows, by the hash of their request. The program is told of these, and may go on."""
        self.fault: Exception | None = None
        """The first failure of any other kind. Our retries are spent by then, so it ends the work."""
        self._reply = reply
        self._slots = slots
        self._turn = threading.Condition()
        self._in_flight = 0
        self._closing = False

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing = True  # after Ctrl-C or a crash, dozens of calls may be waiting for a turn to spend
        self.shutdown()
        self.server_close()

    def respond(self, body: Json) -> tuple[HTTPStatus, Json]:
        """Wait for a free slot, and return the HTTP status and the body that answer one request."""
        request = {field: body[field] for field in _FORWARDED if body.get(field)}
        with self._turn:
            self._turn.wait_for(lambda: self._in_flight < self._slots())
            self._in_flight += 1
        try:
            if self.fault is None and not self._closing:
                choices = [self._reply(request)]
                return HTTPStatus.OK, {"id": "relayed", "object": "chat.completion", "choices": choices}
        except Exception as error:
            if isinstance(error, Failure) and error.kind == "context_overflow":
                self.overflows[digest(request)] = error
                return _error(HTTPStatus.BAD_REQUEST, "context_length_exceeded")
            self.fault = self.fault or error
        finally:
            with self._turn:
                self._in_flight -= 1
                self._turn.notify_all()
        return _error(HTTPStatus.FORBIDDEN, "model_call_failed")  # a status that no client tries again


def _error(status: HTTPStatus, code: str) -> tuple[HTTPStatus, Json]:
    """Return an HTTP status with an error body in OpenAI's format."""
    return status, {"error": {"code": code, "message": code.replace("_", " ")}}


class _Handler(BaseHTTPRequestHandler):
    """Handles one HTTP request to a relay."""

    server: Relay
    timeout = 60  # for reading and writing: a silent connection must not keep the relay from closing

    def do_POST(self) -> None:
        """Answer a request with JSON."""
        status, reply = self._answer()
        content = msgspec.json.encode(reply)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def _answer(self) -> tuple[HTTPStatus, Json]:
        """Check the request's body, token and path, and pass a valid request to the relay."""
        try:
            length = int(self.headers.get("Content-Length", 0))
            body = msgspec.json.decode(self.rfile.read(length), type=Json)
        except (ValueError, msgspec.DecodeError):
            return _error(HTTPStatus.BAD_REQUEST, "not_a_json_object")
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            return _error(HTTPStatus.UNAUTHORIZED, "wrong_token")
        if self.path != "/v1/chat/completions" or body.get("stream"):
            return _error(HTTPStatus.NOT_FOUND, "only_unstreamed_chat_completions_are_relayed")
        return self.server.respond(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, since a line for each call would bury the progress bar."""
