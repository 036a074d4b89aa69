"""The pinned `vllm serve`, started by our own code, with cpu_worker.py in the place of its GPU worker.

A start takes most of a minute, so the tests share one folder and its server, and those that replace it come last.
"""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil
import pytest
import yaml

from support.project import IN_PROSE, ROOT, SHARED, needs_shared, wait_until
from trailbench.config.loading import load_settings
from trailbench.config.roles import ChatModel, Runtime, VllmSettings
from trailbench.documents.pdf.text import opened, tidy
from trailbench.documents.pictures import describing
from trailbench.errors import Failure, TrailbenchError
from trailbench.experiments.synthesis import verifying, writing
from trailbench.indexes.forest import passports
from trailbench.indexes.tree import expansion, model_summaries
from trailbench.judging import judge, rubric
from trailbench.judging.scorers import completeness
from trailbench.models import probe
from trailbench.models.backends.interface import Request, prompt_tokens
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.backends.vllm.state import folder, running_server
from trailbench.models.billing.meter import Meter
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat
from trailbench.models.environments import environment_marker, program
from trailbench.models.relay import forward
from trailbench.models.schemas import TEXT, choice, limit_text, parse_reply, record
from trailbench.systems import router
from trailbench.systems.agent import troop
from trailbench.systems.base import reader
from trailbench.text.tokens import count_tokens

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
WRAPPER = str(HERE / "vllm-on-cpu")
GPU = load_settings({"preset": "gpu"})
EXAMPLE = (ROOT / "config/examples/pageindex.yaml").read_text()
TOOL_FLAGS = yaml.safe_load(re.search(r"serve_args: (\[.*\])", EXAMPLE)[1])
PASSAGES = yaml.safe_load((HERE / "languages.yaml").read_text(encoding="utf-8"))

# The gpu preset's roles, at a size that a CPU can serve.
SMALL = {"name": "HuggingFaceTB/SmolLM2-135M-Instruct", "max_tokens": 160}
ANSWER = GPU.models.answer.model_dump(exclude_defaults=True) | SMALL | {"context": 2048, "serve_args": TOOL_FLAGS}
JUDGE = GPU.models.judge.model_dump(exclude_defaults=True) | SMALL | {"name": "HuggingFaceTB/SmolLM2-360M-Instruct"}

# By the module that sends each.
SCHEMAS = {
    "documents/pictures/describing.py": describing.SCHEMA,
    "experiments/synthesis/verifying.py": verifying.SCHEMA,
    "experiments/synthesis/writing.py": writing._schema(shown=3, wanted=2, copies=True, calculates=True),
    "indexes/forest/passports.py": passports.SCHEMA,
    "indexes/forest/proposals.py": record(related={"type": "array", "items": choice("ABCDEF")}),
    "judging/judge.py": judge.SCHEMA,
    "judging/claims/support.py": record(claim_1=choice(["yes", "no"])),
    "judging/rubric.py": rubric.SCHEMA,
    "judging/scorers/completeness.py": completeness.POINTS_SCHEMA,
    "models/probe.py": probe.SCHEMA,
    "systems/agent/loop.py": record(thought=TEXT, tool=choice(["grep", "read", "answer"]), argument=TEXT),
    "systems/agent/troop.py": troop._SCHEMA,
    "systems/base/reader.py": reader.SCHEMA,
    "systems/router.py": record(route=choice(router.ROUTES)),
    "indexes/tree/expansion.py": expansion.SCHEMA,
    "indexes/tree/model_summaries.py": model_summaries.SCHEMA,
}


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    cache = ROOT / GPU.cache
    built = program(cache, "vllm", "vllm") if environment_marker(cache, "vllm").exists() else None
    if not (named := os.environ.get("TRAILBENCH_TEST_VLLM") or built):
        pytest.skip("needs the vllm program of envs/vllm.txt: in TRAILBENCH_TEST_VLLM, or built in the cache by a run")
    found = shutil.which(named)
    assert found, f"{named} is not a program"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRAILBENCH_TEST_VLLM", str(Path(found).absolute()))
        patch.chdir(path := tmp_path_factory.mktemp("vllm"))
        yield path
        stop_server()


@pytest.fixture(autouse=True)
def working_folder(shared_folder):
    """Takes the place of the fixture that gives each test a folder of its own."""


def chat_with(role, **changes):
    runtime = Runtime(cache="cache", vllm=VllmSettings(executable=WRAPPER, start_timeout=600))
    return Chat("answer", ChatModel(**role | changes), runtime, Wallet(None))


def said(text):
    return [{"role": "user", "content": text}]


def send(chat, text, schema, seed=0):
    return chat.send(chat.connect(), Request(said(text), schema, seed))


@pytest.fixture
def chat():
    chat = chat_with(ANSWER)
    chat.connect()
    return chat


def tokenize(**body):
    reply = httpx2.post(f"http://127.0.0.1:{running_server().port}/tokenize", json=body, trust_env=False, timeout=60)
    return reply.raise_for_status().json()["count"]


def prompt_of(tokens):
    """A message that is exactly so long, with the chat template around it."""
    text = "word" + " word" * (tokens - tokenize(messages=said("word")))
    assert tokenize(messages=said(text)) == tokens
    return text


def processes_in(path):
    """Those that were started from a folder, whatever their group or parent is now."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and Path(process.cwd()) == path.resolve():
                found.append(process)
    return found


def test_our_flags_are_taken_and_the_kv_cache_is_read_from_the_log(chat):
    (log,) = folder().glob("*135M*.log")
    taken = re.search("non-default args: .*", log.read_text())[0]
    for setting in (
        "'enable_extensible_kv_cache': False",
        "'enable_thinking': False",
        "disable_any_whitespace=True",
        "'tool_call_parser': 'hermes'",
    ):
        assert setting in taken
    assert running_server().kv_tokens == 23296  # the worker's 512 MiB, at 23,040 bytes a token, in whole blocks
    assert chat.connect().slots(2048) == 11


def test_a_shared_prefix_is_reported_as_cached_and_still_read(chat):
    text = "The code for olives is 2202. " + "The depot opens early and closes late. " * 30
    messages = said(text + "What is the code for olives?")
    greedy = chat_with(ANSWER, temperature=0, extra_body={}, max_tokens=16)
    request = Request([], {}, 0, {"messages": messages})  # free text: under a schema, so small a model guesses
    cold, warm = (greedy.send(greedy.connect(), request) for _ in range(2))
    assert "2202" in cold.text and "2202" in warm.text
    assert cold.usage.prompt_tokens == tokenize(messages=messages) and not cold.usage.estimated_calls
    assert cold.usage.cached_tokens == 0 and warm.usage.cached_tokens > cold.usage.prompt_tokens / 2


def test_the_presets_sampling_follows_the_seed_and_reaches_the_server(chat):
    schema = limit_text(record(story=TEXT), 60)
    first, again, *others = (send(chat, "Tell a story.", schema, seed).text for seed in (1, 1, 2, 3))
    assert first == again and set(others) != {first}
    # vLLM ignores a field that it does not know, so only a refusal shows that it has read one.
    assert ANSWER["extra_body"].keys() == {"top_p", "presence_penalty"}
    for field in ANSWER["extra_body"]:
        with pytest.raises(Failure, match=field):
            send(chat_with(ANSWER, extra_body={field: 9}), "Tell a story.", schema)


def test_no_module_that_asks_a_model_is_missing_from_the_schemas():
    library = ROOT / "workflow/trailbench"
    asking = {str(path.relative_to(library)) for path in library.rglob("*.py") if "chat.ask(" in path.read_text()}
    assert asking and asking <= SCHEMAS.keys()


@pytest.mark.parametrize("max_chars", [None, 12])
def test_every_schema_is_enforced(chat, max_chars):
    schemas = [limit_text(schema, max_chars) if max_chars else schema for schema in SCHEMAS.values()]
    with ThreadPoolExecutor(len(schemas)) as pool:
        replies = list(pool.map(lambda schema: send(chat, "Is a lemon yellow? Be brief.", schema), schemas))
    for schema, reply in zip(schemas, replies, strict=True):
        assert reply.text.startswith(f'{{"{schema["required"][0]}":')
        if reply.cut_off:  # so small a model may never close a string or a list
            assert not max_chars or "'array'" in str(schema)
        else:
            assert parse_reply(reply.text, schema)
    assert sum(reply.cut_off for reply in replies) < len(replies) / 2


def test_tool_calls_pass_the_relay(chat):
    parameters = record(page=choice(["1", "2"]))
    # vLLM holds a tool's arguments to their schema only if the tool is strict.
    tools = [{"type": "function", "function": {"name": "read", "strict": True, "parameters": parameters}}]
    request = {"messages": said("Read page 2."), "tools": tools}
    # Without the example's flags, this is refused. The small model was not trained to call a tool unless forced.
    assert forward(chat, request | {"tool_choice": "auto"}, Meter())["message"]["content"]
    forced = {"tool_choice": {"type": "function", "function": {"name": "read"}}}
    (call,) = forward(chat, request | forced, Meter())["message"]["tool_calls"]
    assert call["function"]["name"] == "read" and parse_reply(call["function"]["arguments"], parameters)


@pytest.mark.parametrize("room", [-100_000, -1, 0, 60], ids=["far-too-long", "too-long", "exactly-full", "no-room"])
def test_an_overflow_is_reported_as_one(chat, room):
    text = prompt_of(ANSWER["context"] - room)
    with pytest.raises(Failure) as failure:
        # The only valid reply is within max_tokens, and longer than the room.
        chat.ask(said(text), record(digits=choice(["0123456789" * 10])), Meter())
    assert failure.value.kind == "context_overflow", failure.value


def ratios(texts):
    """Our estimate over the server's count, for text alone and for a whole prompt."""
    alone = [count_tokens(text) / tokenize(prompt=text) for text in texts]
    whole = [prompt_tokens(said(text)) / tokenize(messages=said(text)) for text in texts]
    total = sum(map(count_tokens, texts)) / sum(tokenize(prompt=text) for text in texts)
    print(f"{len(texts)} texts: {min(alone):.2f} to {max(alone):.2f}, and {total:.2f} in all;", end=" ")
    print(f"as prompts, {min(whole):.2f} to {max(whole):.2f}")
    return alone, total


@needs_shared
def test_the_token_estimate_on_filings(chat):
    pages = []
    for path in sorted((SHARED / "financebench/pdfs").glob("*.pdf")):
        with opened(path) as pdf:
            pages += [tidy(pdf[number].get_textpage().get_text_range()) for number in range(0, len(pdf), 10)]
    each, total = ratios([page for page in pages if len(page) > 500])
    assert 1 < total < 1.15 and min(each) > 0.7


@pytest.mark.parametrize("language", PASSAGES)
def test_the_token_estimate_on_other_languages(chat, language):
    sample = PASSAGES[language]
    _, total = ratios([sample["text"]])
    assert total == pytest.approx(sample["ratio"], abs=0.02), "docs/vllm.md gives these figures"


def test_a_stop_leaves_no_process(chat, shared_folder):
    assert any("EngineCore" in process.name() for process in processes_in(shared_folder))
    stop_server()
    wait_until(lambda: not processes_in(shared_folder), 5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"context": 16384}, r"User-specified max_model_len \(16384\).*8192.*\nLower this model's `context`"),
        ({"serve_args": ["--kv-cache-memory-bytes", "40000000"]}, r"KV cache is needed.*\n.*`context` to \d+ or less"),
    ],
    ids=["in-its-settings", "in-its-engine"],
)
def test_a_failed_start_shows_its_cause(shared_folder, changes, message):
    with pytest.raises(TrailbenchError, match=message):
        chat_with(ANSWER, **changes).connect()
    wait_until(lambda: not processes_in(shared_folder), 5)


def test_a_run_answers_swaps_to_the_judge_and_stops(project):
    project.ask(IN_PROSE)
    project.config |= {"systems": ["bm25", "grep"], "agent": {"steps": 2}, "vllm": {"executable": WRAPPER}}
    project.config["models"] |= {"answer": ANSWER | {"max_chars": 40}, "judge": JUDGE | {"max_chars": 40}}
    project.run()
    assert re.findall(r"Starting vLLM with (\S+);", project.output) == [ANSWER["name"], JUDGE["name"]]
    verdicts = project.table("verdicts")
    assert len(verdicts) == 4 and all(row["status"] == "ok" and row["verdict"] != "unjudged" for row in verdicts)
    wait_until(lambda: not processes_in(project.folder), 30)
