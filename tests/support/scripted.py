"""A scripted OpenAI-compatible server on loopback. It stands in for a model in tests, and nowhere else."""

import json
import re
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    seconds_a_byte: float = 0


def completion(content, finish="stop", usage=None):
    text = content if isinstance(content, str) else json.dumps(content)
    body = {"model": "scripted", "choices": [{"message": {"content": text}, "finish_reason": finish}]}
    return Reply(body | ({"usage": usage} if usage else {}))


def text_of(request):
    return "\n".join(part["text"] for part in _parts_of(request) if part["type"] == "text")


def images_of(request):
    return [part["image_url"]["url"] for part in _parts_of(request) if part["type"] == "image_url"]


def _parts_of(request):
    for message in request.get("messages", []):
        content = message["content"]
        yield from [{"type": "text", "text": content}] if isinstance(content, str) else content


def fields_of(request):
    return request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})


def subject_of(request):
    return re.findall(r"Question: .*?(\w+)\W*$", text_of(request), re.MULTILINE)[-1]


def is_probe(request):
    return "connection test" in text_of(request) or request.get("input") == ["probe"]


def sensible(request):
    """Answers with the first code number that it was shown, and judges by equality."""
    fields, last = fields_of(request), request["messages"][-1]["content"]
    if is_probe(request):
        return {"probe": "pebble"}
    if "verdict" in fields:
        case = json.loads(last[: last.rindex("}") + 1])
        return {
            "reason": "compared",
            "verdict": "correct" if case["gold_answer"] == case["answer_to_grade"] else "incorrect",
        }
    subject = subject_of(request)
    found = re.search(rf"{subject} is (\d+)", text_of(request))
    answer = found[1] if found else "The documents do not say."
    if "tool" not in fields:
        return {"working": "looked", "answer": answer}
    finders = [tool for tool in ("search", "grep") if tool in fields["tool"]["enum"]]
    if finders and len(request["messages"]) == 2:
        return {"thought": "look", "tool": finders[0], "argument": subject}
    return {"thought": "looked", "tool": "answer", "argument": answer}


def bag_of_words(text):
    vector = [0.0] * 256
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % 256] += 1
    return vector


class ScriptedServer(ThreadingHTTPServer):
    """`script(request)` may give a Reply, DROP or a reply's object; None leaves it to `sensible`."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.script = lambda request: None
        self.seen = []
        self.keys = []
        self.pages = {}
        self.billed = []
        self.delay = 0.0
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def handle_error(self, request, client_address):
        """A client that timed out or was killed has hung up, as the test meant it to."""

    def role(self, name="scripted", **settings):
        return {"backend": "endpoint", "name": name, "base_url": self.url, **settings}

    @property
    def calls(self):
        return [request for request in self.seen if not is_probe(request)]

    def respond(self, request):
        reply = self.script(request)
        if reply is DROP or isinstance(reply, Reply):
            return reply
        if "input" in request:
            data = [{"index": i, "embedding": bag_of_words(text)} for i, text in enumerate(request["input"])]
            return Reply({"data": data[::-1], "usage": {"prompt_tokens": sum(len(t) // 4 for t in request["input"])}})
        usage = {"prompt_tokens": len(text_of(request)) // 4, "completion_tokens": 10}
        self.billed.append(usage)
        return completion(reply or sensible(request), usage=usage)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self._send(Reply(self.server.pages.get(self.path, {})))

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.seen.append(request)
            server.keys.append(self.headers["Authorization"])
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        time.sleep(server.delay)
        try:
            reply = server.respond(request)
        finally:
            with server.lock:
                server.in_flight -= 1
        if reply is DROP:
            self.close_connection = True
        else:
            self._send(reply)

    def _send(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for part in (body[at : at + 1] for at in range(len(body))) if reply.seconds_a_byte else [body]:
            self.wfile.write(part)
            time.sleep(reply.seconds_a_byte)

    def log_message(self, *arguments):
        pass
