"""Questions a second with 16 in flight against one, and the CPU that the harness adds to a bare SDK call.

The server is a stand-in that waits 200 ms, so these figures are about trailbench alone and bound a real run's.

usage: python benchmarks/throughput.py
"""

import contextlib
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import openai

from harness import Timing, verdict
from stand_in import StandIn
from trailbench.config.roles import ChatModel, Runtime
from trailbench.models.concurrency import Slots
from trailbench.models.pool import Models
from trailbench.pipeline.runner.queue import Runner
from trailbench.pipeline.runner.stopping import UntilDone
from trailbench.pipeline.runner.store import AnswerStore
from trailbench.pipeline.runner.tasks import AskedSystem
from trailbench.records.answers import Answer, Query
from trailbench.records.documents import Passage
from trailbench.systems.base.attempt import run_attempt
from trailbench.systems.base.reader import SCHEMA, answer_from

DELAY = 0.2
WORDS = ["revenue", "increased", "by", "the", "of", "1,577", "fiscal", "operations", "in", "and"]


def reply(request: bytes) -> dict[str, str]:
    time.sleep(DELAY)
    return {"working": "none", "answer": "none"}


def passages(seed: int) -> list[Passage]:
    draw = random.Random(seed)
    return [Passage("report", page, " ".join(draw.choices(WORDS, k=150))) for page in range(1, 9)]


def per_question(work: Callable[[], object], questions: int) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Timing((time.perf_counter() - wall) / questions, (time.process_time() - cpu) / questions)


def through_trailbench(url: str, concurrency: int, questions: int) -> Timing:
    """Each question is eight fresh passages, put to a billed model, so that the cache and ledger are written too."""
    model = ChatModel(backend="endpoint", name="gpt-4.1", base_url=url, concurrency=concurrency)
    chat = Models(Runtime(cache=f"cache-{concurrency}")).chat("answer", model)
    chat.connect()
    found = {str(number): passages(number + concurrency * 1000) for number in range(questions)}

    def answer(query: Query, repeat: int) -> Answer:
        result = run_attempt(query, lambda attempt: answer_from(found[query.id], attempt, chat))
        if result.status != "ok":
            raise SystemExit(f"a call failed, so the timing means nothing: {result.error}")
        return result

    queries = [Query(name, "What was revenue?", "report") for name in found]
    store = AnswerStore("benchmark", "reader", str(concurrency))
    system = AskedSystem("benchmark", "reader", queries, lambda: answer, store=store, slots=Slots(chat.slots))
    return per_question(lambda: Runner([system]).run(UntilDone(), f"{concurrency} in flight"), questions)


def through_bare_sdk(url: str, concurrency: int, questions: int) -> Timing:
    client = openai.OpenAI(base_url=url, api_key="none")
    prompts = ["\n\n".join(passage.text for passage in passages(number)) for number in range(questions)]

    def call(text: str) -> object:
        return client.chat.completions.create(
            model="gpt-4.1",
            messages=[{"role": "user", "content": text}],
            response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": SCHEMA}},
        )

    call("Warm up.")
    with ThreadPoolExecutor(concurrency) as pool:
        return per_question(lambda: list(pool.map(call, prompts)), questions)


def main() -> None:
    server = StandIn(reply)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    url = server.url
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        one, many = through_trailbench(url, 1, 30), through_trailbench(url, 16, 640)
    bare = through_bare_sdk(url, 16, 640)
    print(f"CPU a call, 16 in flight: {many.cpu * 1000:.1f} ms in all; the bare SDK takes {bare.cpu * 1000:.1f} ms")
    verdict("throughput", f"{one.wall / many.wall:.1f}x", "at least 12x", one.wall >= 12 * many.wall)
    verdict("CPU added to a call", f"{(many.cpu - bare.cpu) * 1000:.1f} ms", "under 5 ms", many.cpu - bare.cpu < 0.005)


if __name__ == "__main__":
    main()
