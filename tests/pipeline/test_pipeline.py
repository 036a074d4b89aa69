"""Whole runs against a scripted endpoint."""

import shutil
import subprocess
import sys

from support.chatting import KEY
from support.project import QUESTIONS, question, write_pdf
from support.scripted import Reply, text_of
from trailbench.fingerprint import SCRIPTS
from trailbench.resources import prompt


def test_a_run_with_bad_documents_ends_in_a_true_report(project, server):
    docs = project.folder / "docs"
    write_pdf(docs / "locked.pdf", ["The code for figs is 9"], password="word")
    write_pdf(docs / "odd {name}'s $(dir)/é 100%.PDF", ["The code for kiwis is 3301", ""])
    (docs / "corrupt.pdf").write_bytes(b"not a PDF")
    (docs / "movie.mp4").touch()
    kiwis = question("kiwis", "3301", "odd {name}'s $(dir)/é 100%", 1)
    project.ask([*QUESTIONS, question("figs", "9", "locked", 1), kiwis])
    project.config |= {"systems": ["closed_book", "oracle", "bm25", "iterative"], "agent": {"search": "bm25"}}
    project.config["models"]["answer"]["api_key_env"] = "MY_KEY"
    project.run(env={"MY_KEY": KEY})

    accuracy = {row["system"]: (row["correct"], row["errors"], row["questions"]) for row in project.table("accuracy")}
    assert accuracy == {"closed_book": ("0", "1", "4")} | dict.fromkeys(
        ["oracle", "bm25", "iterative"], ("3", "1", "4")
    )
    assert project.lines("answers", "oracle")["olives"]["read"] == [{"document": "south", "page": 3}]
    assert project.lines("answers", "bm25")["figs"]["status"] == "unreadable_document"
    assert [row["any_gold"] for row in project.table("evidence")] == ["0", "3", "3", "3"]
    pair = next(row for row in project.table("paired") if row["system_a"] == "closed_book")
    assert (pair["only_a"], pair["only_b"], pair["p"], pair["p_holm"]) == ("0", "3", "0.25", "1")
    for expected in ("locked", "password", "corrupt", "figs", "movie.mp4", "1 of 2 pages", "1 of 1 pairs"):
        assert expected in project.failures
    assert "Question figs" in project.report.split("everyone lost")[1]
    assert f"Bearer {KEY}" in server.keys
    assert not [path for path in project.folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_no_gold_reaches_a_prompt(project, server):
    """With other gold answers and pages, every system but the oracle sends the very same requests."""
    write_pdf(project.folder / "docs/west.pdf", ["Unrelated words"])
    project.config |= {
        "systems": ["closed_book", "bm25", "dense", "iterative", "grep", "tree", "forest_scout", "oracle"],
        "sample": 2,
    }
    project.config["agent"] = {"search": "dense"}
    project.config["corpora"]["mine"]["scope"] = "corpus"
    project.ask([{**each, "answer": "GOLD-ONE"} for each in QUESTIONS])
    project.run_here("answers")
    assert len(server.calls) > 12 and "GOLD" not in str(server.seen)
    server.seen.clear()
    project.ask([question(each["id"], "GOLD-TWO", "west", 1) for each in QUESTIONS])
    shutil.rmtree("results")
    project.run_here("answers")
    assert len(server.calls) == 2 and "GOLD" not in str(server.seen)
    assert all(prompt("agent_given") in text_of(call) and "Unrelated words" in text_of(call) for call in server.calls)


def test_a_sample_binds_the_model_and_not_retrieval(project):
    project.config |= {"sample": 1, "systems": ["bm25", "closed_book"]}
    project.run_here()
    assert project.lines("answers", "bm25").keys() == project.lines("answers", "closed_book").keys()
    assert (len(project.lines("answers", "bm25")), len(project.lines("retrieval", "bm25"))) == (1, 2)
    assert "a sample of at most 1" in project.report


def test_a_bad_config_is_refused_before_any_work(project):
    project.config["corpora"]["mine"]["scoop"] = "corpus"
    project.run(succeeds=False)
    assert "unknown key `scoop`. Did you mean `scope`?" in project.output and "Traceback" not in project.output
    assert not (project.folder / "results").exists()


def test_a_wrong_key_stops_the_run_before_any_question(project, server):
    server.script = lambda request: (
        Reply({"error": {"message": "no"}}, 401) if request["model"] == "the-judge" else None
    )
    project.run(succeeds=False)
    assert "refused the API key for the-judge" in project.output and "Traceback" not in project.output
    assert not server.calls


def test_no_script_imports_torch_or_the_sdk_until_it_needs_a_model():
    check = (
        "import runpy, sys; [runpy.run_path(path) for path in sys.argv[1:]]; "
        "assert not {'torch', 'openai'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", check, *SCRIPTS.glob("*.py")], check=True)
