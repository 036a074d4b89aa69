"""A stand-in for a chat endpoint, on loopback. A figure that is measured on it is about trailbench alone."""

import json
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, reply: Callable[[bytes], Mapping[str, object]]) -> None:
        """`reply` is given each request but the probe."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.url = reply, f"http://127.0.0.1:{self.server_port}/v1"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: StandIn

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        reply = {"probe": "pebble"} if b"pebble" in request else self.server.reply(request)
        usage = {"prompt_tokens": len(request) // 4, "completion_tokens": 10}
        body = json.dumps({"choices": [{"message": {"content": json.dumps(reply)}}], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
