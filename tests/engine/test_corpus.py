"""The engine: with no Snakemake, and on a study's results."""

import json
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import trailbench
from support.chatting import acts
from support.project import PAGES, QUESTIONS, ROOT, write_pdf
from support.scripted import Reply
from trailbench import Corpus, Failure, TrailbenchError
from trailbench.records.documents import Page, pages_of

OLIVES = "What is the code for olives?"


@pytest.fixture
def docs():
    for name, pages in PAGES.items():
        write_pdf(Path(f"docs/{name}.pdf"), pages)
    return Path("docs")


def written():
    return {path: path.stat().st_mtime_ns for path in Path("index").rglob("*.json")}


def test_it_builds_searches_and_asks_and_writes_only_in_its_folder(docs, server):
    corpus = Corpus.build(docs, root="index")
    assert corpus.documents == ["north", "south"] and not Path("index/indexes").exists()
    (best,) = corpus.search("olives")
    assert (best.document, best.page, best.text) == ("south", 3, PAGES["south"][2])
    assert {each.document for each in corpus.search("code", document="north", system="tree_scout")} == {"north"}
    server.script = acts(("read", "south: 3"), ("answer", "2202 [south, page 3]"))
    reply = corpus.ask(OLIVES, system="tree", model=server.role("gpt-4.1"))
    assert (reply.text, reply.citations, reply.usage.calls) == ("2202", [Page("south", 3)], 2)
    assert [step.tool for step in reply.trace] == ["read", "answer"] and "14" in str(server.calls[0]["messages"][0])
    assert sorted(path.name for path in Path().iterdir()) == ["docs", "index"] and Path("index/ledger.jsonl").exists()


def test_building_again_does_only_what_changed(docs, server):
    settings = {"models": {"embedding": server.role()}}
    Corpus.build(docs, "index", **settings).search("pears", "dense")
    before = written()
    server.seen.clear()
    Corpus.build(docs, "index", **settings).search("pears", "dense")
    assert {path.name for path, time in written().items() if before[path] != time} == {"settings.json"}
    write_pdf(docs / "south.pdf", [*PAGES["south"], "The code for figs is 7"])
    assert Corpus.build(docs, "index", **settings).search("figs", "dense")[0].page == 4
    assert [call["input"] for call in server.calls] == [["south, page 4\nThe code for figs is 7"], ["figs"]]
    assert written()[Path("index/pages/north.json")] == before[Path("index/pages/north.json")]


def test_a_deleted_document_is_warned_of_and_then_gone(docs):
    def documents_found():
        return {passage.document for passage in Corpus.build(docs, "index").search("olives code", "forest_scout")}

    assert documents_found() == {"north", "south"}
    assert {path.parent.name for path in Path("index").rglob("south*")} == {"pages", "outlines", "trees"}
    (docs / "south.pdf").unlink()
    with pytest.warns(UserWarning, match="south was deleted"):
        Corpus.open("index")
    assert documents_found() == {"north"}
    assert not list(Path("index").rglob("south*"))


@pytest.mark.filterwarnings("error")
def test_an_index_can_be_moved_and_shipped_without_its_documents(docs):
    Corpus.build(docs, "docs/index", chunks={"tokens": 64}, language="en").search("olives")
    assert Corpus.build(docs, "docs/index", chunks={"tokens": 64}).store.library.manifest.ignored == []
    shutil.move("docs/index", "elsewhere")
    shutil.rmtree(docs)
    corpus = Corpus.open("elsewhere")
    assert corpus.search("olives")[0].page == 3 and corpus.store.settings.chunks.tokens == 64
    with pytest.raises(TrailbenchError, match="made from the files"):
        corpus.search("olives", "tree_scout")


def test_tools_show_what_the_measured_agent_is_shown(docs, server):
    corpus = Corpus.build(docs, "index")
    calls = [("sniff", "olives"), ("pick", "#999"), ("calculate", "2,202 / 2")]
    server.script = acts(*calls, ("answer", "2202"))
    seen = [step.observation for step in corpus.ask(OLIVES, "forest", model=server.role()).trace[:-1]]
    tools = {tool.name: tool for tool in corpus.tools("forest")}
    assert [tools[name](argument) for name, argument in calls] == seen and seen[1].startswith("Error:")
    search, read = corpus.tools("bm25", document="north")
    assert "2202" not in search("code", document="south") and "1102" in read("3") and search.description


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda corpus: corpus.search("x", document="nort"), "Did you mean `north`"),
        (lambda corpus: corpus.search("x", "bm52"), "Did you mean `bm25`"),
        (lambda corpus: corpus.search("x", "tree"), "needs a language model"),
        (lambda corpus: corpus.ask("x", "oracle"), "needs gold pages"),
        (lambda corpus: corpus.ask("x", model={"backend": "endpoint", "name": "x"}), "needs a `base_url`"),
        (lambda corpus: corpus.tools("closed_book"), "has no tools"),
        (lambda corpus: Corpus.open("docs"), "holds no index"),
        (lambda corpus: Corpus.build("docs", "other", chunk={}), "Did you mean `chunks`"),
    ],
)
def test_a_mistake_is_named(docs, use, message):
    with pytest.raises(TrailbenchError, match=message):
        use(Corpus.build(docs, "index"))


def test_no_answer_is_a_failure_and_not_an_empty_text(docs, server):
    server.script = lambda request: Reply({}, 503)
    with pytest.raises(Failure, match="503"):
        Corpus.build(docs, "index").ask(OLIVES, "bm25", model=server.role(retries=0))


def test_the_engine_and_the_pipeline_read_the_same_pages(project, server):
    systems = ["bm25", "dense", "tree_scout", "forest_scout"]
    project.config["systems"] = [*systems, "grep"]
    project.run_here("answers")
    server.seen.clear()
    opened, own = Corpus.open("results/mine"), Corpus.build("docs", "index", models=project.config["models"])
    for each in QUESTIONS:
        assert opened.ask(each["question"], "grep", each["document"]).text == each["answer"]
    assert not server.seen, "the study's own cache answers"
    for system in systems:
        for each in QUESTIONS:
            measured = [Page(**page) for page in project.lines("retrieval", system)[each["id"]]["read"]]
            for corpus in (opened, own):
                assert (
                    measured
                    and pages_of(corpus.search(each["question"], system, each["document"]))[: len(measured)] == measured
                )
    with pytest.raises(TrailbenchError, match="a study's results"):
        Corpus.build("docs", "results/mine")


def test_the_readmes_example_runs(docs, server, shared_encoders):
    example = re.search(r"```python\n(.+?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    server.script = acts(("read", "south: 3"), ("answer", "2202"))
    exec(example.replace("http://127.0.0.1:8000/v1", server.url), names := {})
    assert names["answer"].text == "2202" and names["tools"]


def test_importing_it_loads_nothing_heavy():
    check = (
        "import sys, json, trailbench; a = [*sys.modules]; trailbench.Corpus; print(json.dumps([a, [*sys.modules]]))"
    )
    bare, engine = map(set, json.loads(subprocess.check_output([sys.executable, "-c", check])))
    assert not bare & {"numpy", "pydantic"} and not engine & {"torch", "snakemake", "openai", "faiss", "bm25s"}


def test_every_public_name_exists():
    for package in (each.name for each in pkgutil.iter_modules(trailbench.__path__, "trailbench.") if each.ispkg):
        module = pkgutil.resolve_name(package)
        assert all(getattr(module, name) is not None for name in getattr(module, "__all__", ()))
