"""Whole runs that meet outages, kills and edits. None may lose a question, or pass for a result."""

import json
import os
import random
import signal
import time
from collections import Counter

import pytest

from support.project import PAGES, Project, question, wait_until, write_pdf
from support.scripted import DROP, Reply, ScriptedServer, is_probe, text_of

SUBJECTS = [("apples", "1101", "north", 2), ("pears", "1102", "north", 3), ("olives", "2202", "south", 3)]
# Half are in prose, so that the judge is called.
QUESTIONS = [
    question(*SUBJECTS[n % 3])
    | {"id": f"q{n}", "question": f"No. {n}: {SUBJECTS[n % 3][0]}?"}
    | ({"answer": "Whatever the handbook lists"} if n % 2 else {})
    for n in range(20)
]


def text_of_all(server):
    return "".join(map(text_of, server.calls))


def study(project, systems, questions=QUESTIONS):
    project.ask(questions)
    project.config["systems"] = systems
    for role in project.config["models"].values():
        role |= {"retries": 0, "concurrency": 4}


def after(server, calls, reply):
    start = len(server.calls)
    server.script = lambda request: reply if len(server.calls) - start > calls else None


def test_an_outage_is_no_finding_and_no_failed_job_loses_a_question(project, server):
    study(project, ["closed_book", "oracle"])
    after(server, 4, Reply({}, 429))
    project.run(succeeds=False)
    assert "THIS RUN IS INCOMPLETE" in project.output and len(server.calls) < 25
    assert project.report.split("\n\n")[1].startswith("> **This run is incomplete")
    assert "(control)" not in project.report and "### Accuracy" not in project.report
    assert not project.table("paired") and sum(int(row["unfinished"]) for row in project.table("accuracy")) >= 36

    server.script = lambda request: Reply({}, 401)
    project.run(succeeds=False)
    assert "may be an earlier run's" in project.output

    server.script = lambda request: None
    project.run()
    assert [(row["questions"], row["unfinished"]) for row in project.table("accuracy")] == [("20", "0")] * 2
    assert "incomplete" not in project.report and not project.run("--dry-run")


def test_a_corpus_with_nothing_to_read_is_no_result(project, server):
    write_pdf(project.folder / "docs/north.pdf", ["", "", ""])
    (project.folder / "docs/south.pdf").write_text("not a PDF")
    project.config["systems"] = ["closed_book", "bm25", "forest"]
    assert "no readable document" in project.run_here()
    assert "No document could be read" in project.report[:200]
    assert not text_of_all(server)


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["from a terminal", "to Snakemake alone"])
def test_after_ctrl_c_nothing_is_sent_and_the_replies_in_flight_are_kept(project, server, send):
    study(project, ["grep"])
    project.config["timed_alone"] = 0
    interrupted, held = [], []

    def searches_on_and_on(request):
        if is_probe(request):
            return None
        if "No. " in text_of(request) and len(server.calls) > 15:
            held.append(request)
            wait_until(lambda: interrupted)
        return {
            "thought": "",
            "tool": "grep" if len(request["messages"]) < 29 else "answer",
            "argument": str(len(request["messages"])),
        }

    server.script = searches_on_and_on
    run = project.start()
    wait_until(lambda: len(held) == 4)
    sent = len(server.calls)
    send(run.pid, signal.SIGINT)
    time.sleep(1)
    interrupted.append(True)
    assert run.wait() != 0 and len(server.calls) == sent
    assert len(list((project.folder / ".cache/trailbench/v1/chat").rglob("*.json"))) == sent


def test_a_key_that_is_set_twice_stops_snakemake_too(project):
    (project.folder / "twice.yaml").write_text("budget_usd: 5\nbudget_usd: 500\n")
    project.config_files = ["mine.yaml", "twice.yaml"]
    project.run(succeeds=False)
    assert "`budget_usd` is set twice" in project.output and "Traceback" not in project.output


class BadNights:
    """Each night something is edited, and something goes wrong after a drawn number of calls."""

    def __init__(self, project, server, seed):
        self.project, self.server, self.draw = project, server, random.Random(seed)
        self.questions, self.answered, self.run = QUESTIONS[:5], Counter(), None
        study(project, ["dense", "grep"], self.questions)

    def edit(self):
        project, choice = self.project, self.draw.randrange(5)
        if choice == 0:
            self.questions = QUESTIONS[: len(self.questions) + 2]
            project.ask(self.questions)
        elif choice == 1:
            write_pdf(project.folder / "docs/south.pdf", [*PAGES["south"], f"Note {self.draw.random()}"])
        elif choice == 2:
            project.config["systems"] = self.draw.sample(["dense", "grep", "bm25", "oracle"], 2)
        elif choice == 3:
            project.config["chunks"] = {"tokens": self.draw.choice([64, 128, 256])}
        elif outputs := sorted((project.folder / "results/mine").glob("*/*.jsonl")):
            self.draw.choice(outputs).unlink()

    def night(self, fault, healthy_calls):
        start = len(self.server.seen)

        def script(request):
            if fault and len(self.server.seen) - start > healthy_calls:
                if isinstance(fault, signal.Signals):
                    if len(self.server.seen) - start == healthy_calls + 1:
                        time.sleep(0.3)  # for the replies before it to arrive, or they would not be finished calls
                        os.killpg(self.run.pid, fault)
                    return DROP
                return fault
            if not is_probe(request):
                self.answered.update(
                    json.dumps([request["model"], part]) for part in request.get("input") or [request["messages"]]
                )
            return None

        self.server.script = script
        self.run = self.project.start()
        return self.run.wait()


def figures(project):
    """All but the timings, and the costs that follow from them."""
    timed = ("latency", "standings", "decisions", "usage", "cost", "break_even", "differences")
    names = [path.stem for path in sorted((project.folder / "results/tables").iterdir()) if path.stem not in timed]
    return {
        name: [
            {key: value for key, value in row.items() if key not in ("seconds", "usd")} for row in project.table(name)
        ]
        for name in names
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(7))
def test_after_any_bad_nights_one_healthy_run_gives_the_tables_of_a_clean_one(project, server, tmp_path_factory, seed):
    nights = BadNights(project, server, seed)
    faults = [Reply({}, 429), Reply({}, 503), Reply({}, 401), Reply({}, 404), DROP, signal.SIGKILL, signal.SIGINT]
    for _ in range(5 if seed else 3):
        nights.night(nights.draw.choice(faults), nights.draw.randrange(2, 12))
        nights.edit()
    assert nights.night(None, 0) == 0, project.output[-3000:]
    assert max(nights.answered.values()) == 1, "a finished call was paid for twice"

    other = ScriptedServer().start()
    clean = Project(tmp_path_factory.mktemp("clean"), other)
    (clean.folder / "docs/south.pdf").write_bytes((project.folder / "docs/south.pdf").read_bytes())
    clean.config |= {key: value for key, value in project.config.items() if key != "models"}
    clean.ask(nights.questions)
    clean.run()
    other.shutdown()
    assert figures(project) == figures(clean)
