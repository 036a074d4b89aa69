"""The engine inside a service: answers to show, daily changes, and faults."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.commands import write
from support.project import ROOT, wait_until
from support.scripted import Reply, fields_of, text_of
from trailbench import Corpus, Failure, TrailbenchError
from trailbench.engine.store import Store
from trailbench.records.documents import Page

SYSTEMS = ["bm25", "dense", "tree_scout", "forest_scout"]


@pytest.fixture
def build(server):
    write("docs/a.md", "# Apples\n\nThey are red. The code for apples is 1101. Keep them cool.")
    write("docs/b.md", "# Olives\n\nThe code for olives is 2202.")
    models = {role: server.role(role, retries=0) for role in ("answer", "embedding")}
    return lambda: Corpus.build("docs", "index", preset="cpu", models=models, systems=[*SYSTEMS, "grep"])


def everything_under(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()).lower()


def test_a_citation_has_its_file_its_place_and_a_quotation(build, server):
    cited = {"working": "", "answer": "Here it is. The code is 1101 [a, page 1]. Or not [z, page 9]."}
    server.script = lambda request: cited if "working" in fields_of(request) else None
    reply = build().ask("And for apples?", "bm25", history=[{"role": "user", "content": "The code for olives?"}])
    real, made_up = reply.citations
    assert real == Page("a", 1) and Path(real.file).samefile("docs/a.md")
    assert (reply.text[real.start : real.end], real.quotation) == ("The code is 1101.", "The code for apples is 1101.")
    assert (made_up.file, made_up.quotation) == (None, "")
    assert "The code for olives?" in text_of(server.calls[-1])


def test_steps_stream_and_ask_has_an_async_form(build):
    corpus = build()
    *steps, reply = corpus.stream("What is the code for apples?", "grep")
    assert [step.tool for step in steps] == ["grep", "answer"] and steps[0].observation
    assert asyncio.run(corpus.aask("What is the code for apples?", system="grep")).text == reply.text == "1101"


@pytest.mark.parametrize("question", ["", "  ", None, b"Who?"])
def test_what_is_no_question_is_refused_before_any_call(build, server, question):
    corpus = build()
    server.seen.clear()
    with pytest.raises(TrailbenchError, match="question"):
        corpus.ask(question, "grep")
    assert not server.seen


def test_the_next_question_after_an_outage_is_answered(build, server):
    corpus = build()
    server.script = lambda request: Reply({}, 503)
    for _ in range(12):
        with pytest.raises(Failure):
            corpus.ask("What is the code for apples?", "dense")
    server.script = lambda request: None
    assert corpus.ask("What is the code for apples?", "dense").text == "1101"


def codes_seen(corpus):
    """Each system's view, from a new thread."""
    with ThreadPoolExecutor(1) as thread:
        found = [thread.submit(corpus.search, "code apples olives", system).result() for system in SYSTEMS]
    return [sorted((each.document, re.search(r"\d{4}", each.text)[0]) for each in passages) for passages in found]


def test_a_reader_sees_the_old_version_until_all_of_the_new_is_there(build, monkeypatch):
    reader = build()
    old = codes_seen(Corpus.open("index"))
    Path("docs/a.md").unlink()
    write("docs/b.md", "# Olives\n\nThe code for olives is 3303.")
    real_build = Store.build

    def fail_at_the_forest(store, index, **options):
        if index.name == "forest":
            raise KeyboardInterrupt
        real_build(store, index, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "build", fail_at_the_forest)
        build()
    with pytest.warns(UserWarning, match="stale"):
        opened_meanwhile = Corpus.open("index")
    assert codes_seen(reader) == codes_seen(opened_meanwhile) == old
    build()
    assert codes_seen(reader) == codes_seen(opened_meanwhile) == [[("b", "3303")]] * len(SYSTEMS)


def test_a_deleted_document_leaves_no_text_and_the_others_are_not_embedded_again(build, server):
    corpus = build()
    assert corpus.ask("What is the code for apples?", "bm25").text == "1101"
    correct = next(tool for tool in corpus.tools(write=True) if tool.name == "correct")
    assert correct("#1 Keep them cool.") == "Write 1."
    Path("docs/a.md").unlink()
    server.seen.clear()
    build()
    left = everything_under("index")
    assert b"keep them cool" not in left and b'"1101"' not in left and b"apples" not in left and b"olives" in left
    assert not server.calls


def test_nothing_is_built_or_written_in_a_read_only_index(build, monkeypatch):
    build()
    before = everything_under("index")
    monkeypatch.setattr(os, "access", lambda path, mode: "index" not in Path(path).parts[-2:])
    assert Corpus.open("index").ask("What is the code for olives?", "dense").text == "2202"
    assert everything_under("index") == before


def test_the_check_for_changes_stays_on_when_a_subfolder_has_gone(build):
    write("docs/0-first/c.md", "Soon gone")
    build()
    shutil.rmtree("docs/0-first")
    with pytest.warns(UserWarning, match="0-first/c was deleted"):
        Corpus.open("index")


def test_build_says_what_it_did_not_read(build):
    write("docs/old.ppt", "slides")
    write("docs/empty.txt", "")
    with pytest.warns(UserWarning) as warned:
        problems = build().problems
    assert {"old.ppt", "empty"} <= {problem.subject for problem in problems} and "old.ppt" in str([*map(str, warned)])


SLOW_BUILD = """
import os, time, trailbench
from trailbench.documents import extraction
def slowly(source, reading):
    open(f"worker-{os.getpid()}", "w").close()
    time.sleep(60)
extraction._read = lambda name, path, reading: slowly(name, reading)
trailbench.Corpus.build("docs", "index", preset="cpu")
"""


def test_a_killed_build_frees_the_lock_and_a_wait_says_so(build, capfd):
    killed = subprocess.Popen([sys.executable, "-c", SLOW_BUILD])
    wait_until(lambda: list(Path().glob("worker-*")))
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(build)
        wait_until(lambda: "waiting for another build" in capfd.readouterr().err)
        killed.send_signal(signal.SIGKILL)
        killed.wait()
        assert waiting.result(timeout=30).documents == ["a", "b"]


def test_the_manuals_example_gives_the_tools_to_openai_and_langchain(build, server):
    (example,) = re.findall(
        r"```python\n(tools = corpus.tools.+?)```", (ROOT / "docs/engine.md").read_text(), re.DOTALL
    )
    names = {"corpus": build()}
    exec(example, names)
    function = names["for_openai"][0]["function"]
    call = json.dumps({function["parameters"]["required"][0]: "olives"})
    assert "2202" in names["tools"][0](**json.loads(call)) == names["for_langchain"][0].invoke(json.loads(call))
