"""Questions a second with 16 in flight against one, and the harness's CPU for each call.

The server is a stand-in that waits 200 ms, so these figures are about trailbench alone and bound a real run's.

usage: python benchmarks/throughput.py
"""

import contextlib
import json
import multiprocessing
import random
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import Timing, verdict
from trailbench.config.roles import ChatModel, Runtime
from trailbench.models.pool import Models
from trailbench.records.answers import Answer, Query
from trailbench.records.documents import Passage
from trailbench.systems.kit.answering import answer_all
from trailbench.systems.kit.attempt import run_attempt
from trailbench.systems.kit.reader import answer_from

DELAY = 0.2
WORDS = ["revenue", "increased", "by", "the", "of", "1,577", "fiscal", "operations", "in", "and"]


class Server(ThreadingHTTPServer):
    request_queue_size = 64


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(DELAY)
        reply = {"probe": "pebble"} if b"pebble" in request else {"working": "none", "answer": "none"}
        usage = {"prompt_tokens": 2000, "completion_tokens": 10}
        body = json.dumps({"choices": [{"message": {"content": json.dumps(reply)}}], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def per_question(url: str, concurrency: int, questions: int) -> Timing:
    """Each question is eight fresh passages, put to a billed model, so that the cache and ledger are written too."""
    model = ChatModel(backend="endpoint", name="gpt-4.1", base_url=url, concurrency=concurrency)
    chat = Models(Runtime(cache=f"cache-{concurrency}")).chat("answer", model)
    chat.connect()
    queries = [Query(str(number), f"Question {number}?", "report") for number in range(questions)]
    draw = random.Random(concurrency)
    passages = {
        query.id: [Passage("report", page, " ".join(draw.choices(WORDS, k=150))) for page in range(1, 9)]
        for query in queries
    }

    def answer(query: Query) -> Answer:
        return run_attempt(query, lambda attempt: answer_from(passages[query.id], attempt, chat))

    wall, cpu = time.perf_counter(), time.process_time()
    answers = answer_all(queries, answer, chat, alone=0, label=f"{concurrency} in flight")
    timing = Timing((time.perf_counter() - wall) / questions, (time.process_time() - cpu) / questions)
    if any(each.status != "ok" for each in answers):
        raise SystemExit("some calls failed, so the timing means nothing")
    return timing


def main() -> None:
    server = Server(("127.0.0.1", 0), Handler)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        one, many = per_question(url, 1, 30), per_question(url, 16, 640)
    verdict("throughput", f"{one.wall / many.wall:.1f}x", "at least 12x", one.wall >= 12 * many.wall)
    verdict("CPU a call, SDK included", f"{many.cpu * 1000:.1f} ms", "under 5 ms", many.cpu < 0.005)


if __name__ == "__main__":
    main()
