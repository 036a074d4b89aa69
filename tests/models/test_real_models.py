"""Runs with real models, which are downloaded on first use."""

import json
import os
import shutil
import subprocess

import httpx2
import pytest

from support.chatting import SCHEMA, ask
from support.project import IN_PROSE, QUESTIONS, SHARED, closed_port, needs_shared, wait_until, write_pdf
from trailbench.analysis.rows import Tables
from trailbench.config.loading import load_settings
from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, TrailbenchError
from trailbench.layout import FIGURES
from trailbench.models.backends.interface import Request
from trailbench.models.billing.meter import Meter
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat
from trailbench.models.schemas import limit_text, parse_reply
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.report.console import summarise
from trailbench.systems.base.attempt import Attempt
from trailbench.systems.base.reader import ANSWER_ALONE, answer_from
from trailbench.systems.base.registry import system_names

# What a tiny model may do to a question without anything being wrong with trailbench.
ITS_OWN_DOING = {"ok", "cut_off"}


def test_a_real_run(project, shared_encoders):
    project.ask(IN_PROSE)  # so that the judge is called
    project.config |= {"models": {}, "systems": ["hybrid", "grep"], "sample": 1, "agent": {"steps": 1}}
    project.run_here()
    for subject, page in (("apples", 2), ("olives", 3)):
        assert project.lines("retrieval", "hybrid")[subject]["read"][0]["page"] == page
    for system in project.config["systems"]:
        (answer,), (judgment,) = project.lines("answers", system).values(), project.lines("judgments", system).values()
        assert answer["status"] == "ok" and answer["usage"]["completion_tokens"] > 5
        assert judgment["verdict"] != "unjudged"
    assert "too small to rank architectures" in project.report.split("\n\n")[1]
    assert all(row["served"] == row["revision"] for row in project.table("models"))


def test_with_no_model_named_a_reader_ranks_the_retrievers_of_a_users_documents(project):
    project.ask([QUESTIONS[0], QUESTIONS[1] | {"question": "Which depot has a code for olives?", "answer": "South"}])
    project.config |= {"models": {}, "systems": ["closed_book", "oracle", "bm25", "tree_scout"]}
    project.run_here()
    verdicts = {system: project.lines("judgments", system)["apples"]["verdict"] for system in project.config["systems"]}
    assert verdicts.pop("closed_book") != "correct" and set(verdicts.values()) == {"correct"}
    assert [(row["role"], row["backend"]) for row in project.table("models")] == [("answer", "reader")]
    assert all(row["served"] == row["revision"] for row in project.table("models"))
    assert "To bring them in, name a chat model" in project.report and "**No model judged**" in project.report
    assert "oracle (control)" in summarise(Tables.read(FIGURES), load_settings(project.config)).split("\n\n")[-1]


@pytest.mark.parametrize("place", [0, 60, 120])
def test_the_presets_reader_finds_an_answer_in_any_window(place, tmp_path_factory):
    runtime = Runtime(cache=str(tmp_path_factory.getbasetemp() / "readers"))
    chat = Chat("answer", load_settings({"preset": "cpu"}).models.answer, runtime, Wallet(None))
    sentences = ["The canteen serves soup on most days."] * 120
    sentences.insert(place, "The harbour master is Inês Gonçalves.")
    attempt = Attempt(Query("q", "Who is the harbour master?", None))
    assert answer_from([Passage("d", 1, " ".join(sentences))], attempt, chat) == "Inês Gonçalves"
    assert attempt.meter.usage["answer"].prompt_tokens > 1000
    asked = Attempt(Query("q", "What is the fax number?", None))
    assert "5879" not in answer_from([Passage("514-312-5879", 1, "The canteen serves soup.")], asked, chat)


def test_a_chat_model_can_serve_as_a_reader_and_its_context_holds():
    tiny = load_settings({"preset": "cpu"}).models.index
    model = ChatModel(backend="reader", name=tiny.name, revision=tiny.revision)
    chat = Chat("answer", model, Runtime(cache="cache"), Wallet(None))

    def read(text):
        return answer_from([Passage("d", 1, text)], Attempt(Query("q", "What is the code for pears?", None)), chat)

    assert "1102" in read("The code for pears is 1102.")
    with pytest.raises(Failure, match="exceed the context"):
        chat.ask([{"role": "user", "content": "very " * 3000}] * 2, ANSWER_ALONE, Meter())


@pytest.mark.slow
def test_every_system_runs_on_the_tiny_chat_model(project):
    tiny = load_settings({"preset": "cpu"}).models.index.model_dump(exclude_unset=True)
    project.config = {"preset": "cpu", "models": {"answer": tiny}, "sample": 1, "agent": {"steps": 1}}
    project.config["systems"] = [name for name in system_names() if name not in ("pageindex", "long_context")]
    project.run()
    rows = project.table("verdicts")
    assert {row["system"] for row in rows} == set(project.config["systems"])
    assert {row["status"] for row in rows} <= ITS_OWN_DOING | {
        "no_gold_pages"
    } and "No winner is named" in project.report


def test_reusing_the_kv_cache_changes_nothing_but_the_work():
    from trailbench.models.backends.local_chat import LocalChat

    backend, schema = LocalChat(load_settings({"preset": "cpu"}).models.index), limit_text(SCHEMA, 30)

    def about(fruit):
        text = f"Apples are red. Lemons are yellow. Limes are green. What colour are {fruit}?"
        return backend.complete(Request([{"role": "user", "content": text}], schema, 0))

    cold, _, warm = about("lemons"), about("limes"), about("lemons")
    assert warm.text == cold.text and parse_reply(warm.text, schema)
    assert cold.usage.cached_tokens == 0 and warm.usage.cached_tokens > warm.usage.prompt_tokens / 2
    with pytest.raises(Failure, match="exceed the context"):
        about("very " * 5000)


@pytest.mark.slow
def test_a_real_model_writes_summaries_and_passports(project):
    (project.folder / "docs/north.pdf").unlink()
    sentences = [f"In week {week} the depot shipped {week * 7} crates of olives to Lisbon." for week in range(1, 21)]
    write_pdf(project.folder / "docs/south.pdf", ["\n".join(sentences)])
    project.ask([{"id": "1", "question": "Where did the olives go?"}])
    project.config |= {"models": {}, "summaries": "model"}
    project.run("forests")
    built = project.folder / "results/mine"
    tree, forest_stats = (json.loads((built / name).read_text()) for name in ("trees/south.json", "forest.json"))
    assert not tree["lapses"] and 0 < len(tree["nodes"][0]["summary"]) <= 60
    assert forest_stats["passports"]["model"] == 1 and forest_stats["within_contract"] == 2


@pytest.mark.slow
@needs_shared
def test_bm25_reads_gold_pages_of_real_filings(project):
    project.config["corpora"]["mine"] = {"format": "financebench", "source": str(SHARED / "financebench")}
    project.run("retrieval")
    lines = project.lines("retrieval", "bm25")
    gold = project.lines(".", "questions")
    found = sum(any(page in line["read"] for page in gold[name]["evidence"]) for name, line in lines.items())
    assert len(lines) == 78 and found / 78 > 0.4


@pytest.mark.slow
def test_portuguese_with_multilingual_models(project):
    notes = {
        "porto": "As embarcações atracam de madrugada.",
        "cozinha": "O bolo leva três ovos e açúcar.",
        "contas": "A receita líquida subiu no ano.",
    }
    for path in (project.folder / "docs").iterdir():
        path.unlink()
    for name, text in notes.items():
        (project.folder / f"docs/{name}.txt").write_text(text)
    project.ask(
        [{"id": "1", "question": "Quando chegam os navios?"}, {"id": "2", "question": "Onde fica a embarcação?"}]
    )
    project.config |= {"models": {}, "language": "pt", "systems": ["bm25", "hybrid"]}
    project.run("retrieval")
    assert project.lines("retrieval", "hybrid")["1"]["read"][0]["document"] == "porto"
    assert [len(line["read"]) for line in project.lines("retrieval", "bm25").values()] == [0, 1]


@pytest.fixture
def llama_server():
    program, model = shutil.which("llama-server"), os.environ.get("TRAILBENCH_TEST_GGUF")
    if not program or not model:
        pytest.skip("needs llama-server on PATH, and a chat model's GGUF file in TRAILBENCH_TEST_GGUF")
    port = closed_port()
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", str(port), "-c", "4096", "--parallel", "1"]

    def ready():
        try:
            return httpx2.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx2.TransportError:
            return False

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(ready)
            url = f"http://127.0.0.1:{port}/v1"
            yield {"backend": "endpoint", "name": "gguf", "base_url": url, "max_tokens": 200, "max_chars": 100}
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_run_against_llama_server(project, llama_server):
    project.config |= {"systems": ["bm25", "grep"], "models": {"answer": llama_server, "judge": llama_server}}
    project.run()
    assert {row["status"] for row in project.table("verdicts")} <= ITS_OWN_DOING
    assert any(row["verdict"] != "unjudged" for row in project.table("verdicts"))
    assert any(float(row["cached_tokens"]) > 0 for row in project.table("tokens"))
    with pytest.raises(Failure) as failure:
        ask(Chat("answer", ChatModel(**llama_server), Runtime(cache="cache"), Wallet(None)), "word " * 6000)
    assert failure.value.kind == "context_overflow"


@pytest.fixture
def ollama(tmp_path):
    """Its context is 1,536 tokens."""
    program, model = shutil.which("ollama"), os.environ.get("TRAILBENCH_TEST_GGUF")
    if not program or not model:
        pytest.skip("needs ollama on PATH, and a chat model's GGUF file in TRAILBENCH_TEST_GGUF")
    host = f"127.0.0.1:{closed_port()}"
    settings = {"HOME": str(tmp_path), "OLLAMA_HOST": host, "OLLAMA_CONTEXT_LENGTH": "1536", "OLLAMA_NO_CLOUD": "1"}
    quietly = {"env": os.environ | settings, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (tmp_path / "Modelfile").write_text(f"FROM {model}\n")
    with subprocess.Popen([program, "serve"], **quietly) as process:
        try:
            wait_until(lambda: subprocess.run([program, "list"], **quietly).returncode == 0)
            subprocess.run([program, "create", "tiny"], check=True, **quietly)
            yield {"backend": "endpoint", "name": "tiny", "base_url": f"http://{host}/v1", "max_tokens": 12}
        finally:
            process.terminate()


@pytest.mark.slow
def test_ollama_is_held_to_its_context_and_to_the_output_limit(ollama):
    def chat(**settings):
        return Chat("answer", ChatModel(**ollama | settings), Runtime(cache="cache"), Wallet(None))

    with pytest.raises(TrailbenchError, match=r"context of 1536 tokens.*OLLAMA_CONTEXT_LENGTH=16384"):
        ask(chat())
    with pytest.raises(Failure) as failure:
        ask(chat(context=1536), "Tell a long story.", meter := Meter())
    assert failure.value.kind == "cut_off" and meter.usage["answer"].completion_tokens == 3 * 12

    # Given more than it holds, it drops the question and answers 200. Only the usage shows it.
    turns = [
        ("system", "Be brief."),
        ("user", "Why? " + "word " * 1600),
        ("assistant", "Go on."),
        ("user", "word " * 200),
    ]
    with pytest.raises(Failure, match="dropped the rest") as failure:
        chat(context=1536).ask([{"role": role, "content": text} for role, text in turns], SCHEMA, Meter())
    assert failure.value.kind == "prompt_truncated"


@pytest.mark.slow
def test_a_real_vision_model_reads_a_page_that_it_is_only_shown(project):
    from PIL import Image, ImageDraw, ImageFont

    sign = Image.new("RGB", (512, 512), "white")
    ImageDraw.Draw(sign).text((30, 220), "Door code: 4471", "black", ImageFont.load_default(56))
    sign.save("docs/sign.png")
    project.ask(
        [{"id": "door", "question": "What is the door code?", "answer": "4471", "document": "sign", "evidence": [1]}]
    )
    model = {"backend": "transformers", "name": "HuggingFaceTB/SmolVLM-500M-Instruct", "vision": True, "temperature": 0}
    model |= {"image_pixels": 512, "image_tokens": 80, "max_chars": 60}
    project.config["models"]["answer"] = model
    project.config |= {"systems": ["oracle"], "reading": {"pages": "images"}, "timed_alone": 0}
    project.run_here("answers")
    answer = project.lines("answers", "oracle")["door"]
    assert "4471" not in answer["trace"][0]["observation"] and "4471" in answer["answer"]
