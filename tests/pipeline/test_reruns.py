"""Reruns follow content."""

import os
import shutil
import time

import pytest

from support.commands import SCORER_EXAMPLE
from support.project import IN_PROSE, PAGES, Project, question, wait_until, write_pdf
from support.scripted import ScriptedServer, text_of
from trailbench import Corpus
from trailbench.analysis.tables import TABLE_NAMES
from trailbench.engine.indexes import INDEX_MODULES
from trailbench.experiments.registry import EXPERIMENT_MODULES
from trailbench.fingerprint import SCRIPTS, dependencies
from trailbench.judging.scorer_registry import scorer_module
from trailbench.resources import PROJECT
from trailbench.systems.base.registry import system_module, system_names

REPORTING = {"build_tables": 1, "write_report": 1}


@pytest.fixture(scope="session")
def finished_once(tmp_path_factory):
    server = ScriptedServer().start()
    project = Project(tmp_path_factory.mktemp("finished"), server)
    project.copy_checkout()
    project.ask(IN_PROSE)
    project.config["systems"] = ["dense", "grep"]
    project.run()
    yield project, server
    server.shutdown()


@pytest.fixture
def finished(finished_once, tmp_path):
    """A copy of a finished run, with its own copy of trailbench, and the server that it used."""
    original, server = finished_once
    project = Project(tmp_path, server)
    shutil.copytree(original.folder, tmp_path, dirs_exist_ok=True)
    project.config, project.checkout = original.config, tmp_path / "checkout"
    server.seen.clear()
    return project, server


def append(path, text):
    path.write_text(path.read_text() + text)


def test_touching_every_file_reruns_nothing(finished):
    project, _ = finished
    now = time.time()
    # Outputs first, so that every input is newer than what was made from it.
    for age, path in enumerate(sorted(project.folder.rglob("*"), key=os.path.getmtime)):
        os.utime(path, (now - age / 1000, now - age / 1000))
    append(project.checkout / "workflow/trailbench/text/tokens.py", "\n# A comment changes nothing.\n")
    assert not project.run()


def test_a_changed_judge_prompt_reruns_judgments_and_the_report(finished):
    project, server = finished
    append(project.checkout / "resources/prompts/judge.md", "Be fair.")
    assert project.run() == {"judge_answers": 2, **REPORTING}
    assert server.calls and all("Be fair." in text_of(call) for call in server.calls)


def test_a_changed_pdf_is_the_only_one_extracted_and_embedded(finished):
    project, server = finished
    path = write_pdf(project.folder / "docs/south.pdf", [*PAGES["south"], "A new page"])
    os.utime(path, (0, 0))
    assert project.run()["extract_pages"] == 1
    assert [text for call in server.calls for text in call.get("input", [])] == ["south, page 4\nA new page"]
    assert not any("apples" in text_of(call) for call in server.calls)


def test_a_changed_file_is_the_only_one_of_its_batch_that_is_read(project):
    for number in range(70):
        (project.folder / f"docs/note{number}.txt").write_text(f"Note {number}")
    project.copy_checkout()
    append(project.checkout / "workflow/trailbench/pipeline/batches.py", "\nBATCHES = 2\n")
    assert project.run("pages")["extract_pages"] == 2
    pages = project.folder / "results/mine/pages"
    before = {path.name: path.stat().st_ino for path in pages.iterdir()}
    (project.folder / "docs/note7.txt").write_text("Changed")
    (pages / "north.json").rename("aside.json")
    project.run("pages")
    assert len(before) == 72 and "Changed" in (pages / "note7.json").read_text()
    assert {name for name, inode in before.items() if (pages / name).stat().st_ino != inode} == {
        "note7.json",
        "north.json",
    }


def test_an_added_question_costs_only_its_own_calls(finished):
    project, server = finished
    project.ask([question("pears", "1102", "north", 3), *IN_PROSE])
    assert not project.run().keys() & {"extract_pages", "chunk_pages", "embed_chunks"}
    assert server.calls and all("What is the code for pears?" in str(call) for call in server.calls)
    assert project.lines("judgments", "grep")["pears"]["verdict"] == "correct"


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        ("systems/tools/files.py", {"ask_endpoints": 1, "answer_questions": 1, "judge_answers": 1, **REPORTING}),
        ("stats/paired.py", REPORTING),
        ("cli/estimate.py", {}),
    ],
)
def test_an_edited_module_reruns_only_the_rules_that_use_it(finished, module, jobs):
    project, _ = finished
    append(project.checkout / "workflow/trailbench" / module, "\nEDITED = True\n")
    assert project.run("--dry-run") == jobs


def test_the_tables_come_back_from_the_cache_alone(finished):
    project, server = finished

    def tables():
        rows = {name: project.table(name) for name in TABLE_NAMES}
        return {name: [{k: v for k, v in row.items() if "seconds" not in k} for row in rows[name]] for name in rows}

    before = tables()
    shutil.rmtree(project.folder / "results")
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run()["answer_questions"] == 2
    assert tables() == before and not server.seen


def test_any_output_that_has_gone_is_made_again(finished):
    project, _ = finished
    for name in ("chunks.jsonl", "answers/dense.jsonl", "queries.jsonl"):
        (project.folder / "results/mine" / name).unlink()
    assert {"chunk_pages", "answer_questions", "prepare_questions", "write_report"} <= project.run("--dry-run").keys()


def test_the_workflow_trusts_no_index_that_the_engine_built(finished):
    project, _ = finished
    Corpus.open("results/mine", chunks={"tokens": 64}).search("olives")
    assert project.run("retrieval", "--dry-run")["chunk_pages"]


def test_an_added_system_or_scorer_reruns_no_other_system(finished):
    project, _ = finished
    (project.folder / "my_scorer.py").write_text(SCORER_EXAMPLE)
    project.config = project.config | {"systems": ["dense", "grep", "closed_book"], "scorers": ["my_scorer"]}
    expected = {"ask_endpoints": 1, "answer_questions": 1, "judge_answers": 1, "score_answers": 3, **REPORTING}
    assert project.run() == expected
    assert project.lines("scores", "grep")["apples"]["value"] == 1 and "### Score: my_scorer" in project.report
    assert project.output.strip().endswith("The report is results/report.md")


def test_results_are_not_trusted_without_the_record_of_what_made_them(finished):
    project, _ = finished
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run("--dry-run")["answer_questions"] == 2


def test_after_kill_9_no_finished_call_is_repeated(project, server):
    project.ask([{"id": str(number), "question": f"Number {number}?"} for number in range(12)])
    project.config["systems"] = ["closed_book"]
    project.config["models"]["answer"]["concurrency"] = 1
    server.script = lambda request: time.sleep(30) if len(server.calls) == 6 else None
    run = project.start()
    wait_until(lambda: len(server.calls) == 6)
    run.kill()
    run.wait()
    server.script = lambda request: None
    project.run()
    assert len(server.calls) == 12 + 1, "only the call that was in flight is made again"


def test_every_resource_is_followed_by_some_rule():
    modules = [*map(system_module, system_names()), *INDEX_MODULES.values(), *EXPERIMENT_MODULES]
    modules += [scorer_module(entry) for entry in ("correctness", "faithfulness", "completeness")]
    modules.append("trailbench.judging.rubric")
    followed = {file for script in SCRIPTS.glob("*.py") for file in dependencies(script.stem, *modules)[1]}
    shipped = {path for path in (PROJECT / "resources").rglob("*") if path.is_file()}
    assert shipped - followed == {PROJECT / "resources/estimate.yaml", *PROJECT.glob("resources/prompts/mcp*.md")}
    assert followed <= shipped
