"""A user's working folder, and Snakemake run in it."""

import csv
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
import yaml
from reportlab.pdfgen.canvas import Canvas

from support.in_process import InProcessRun

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public corpora are not in ../shared/data")

# Tests run side by side, and threads that spin while they wait would take minutes from each other.
SHARING_THE_CORES = {"OMP_WAIT_POLICY": "PASSIVE"}

PAGES = {
    "north": ["Northern depot handbook", "The code for apples is 1101", "The code for pears is 1102"],
    "south": ["Southern depot handbook", "The code for lemons is 2201", "The code for olives is 2202"],
}


def write_pdf(path, pages, password=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), invariant=True, encrypt=password)
    for page in pages:
        for number, line in enumerate(page.splitlines()):
            canvas.drawString(50, 800 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return path


def question(subject, answer, document, page):
    evidence = [{"document": document, "page": page}]
    text = f"What is the code for {subject}?"
    return {"id": subject, "question": text, "answer": answer, "document": document, "evidence": evidence}


QUESTIONS = [question("apples", "1101", "north", 2), question("olives", "2202", "south", 3)]


# The rules abstain on these, so that the model judge is called.
IN_PROSE = [each | {"answer": f"Whatever the handbook lists for {each['id']}"} for each in QUESTIONS]


def closed_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class Project:
    def __init__(self, folder, server):
        self.folder = folder
        self.checkout = ROOT
        self.config_files = ["mine.yaml"]
        for name, pages in PAGES.items():
            write_pdf(folder / "docs" / f"{name}.pdf", pages)
        self.ask(QUESTIONS)
        self.config = {
            "preset": "cpu",
            "evaluate": ["mine"],
            "corpora": {"mine": {"format": "folder", "documents": "docs", "questions": "questions.jsonl"}},
            "systems": ["bm25"],
            "models": {role: server.role(f"the-{role}") for role in ("answer", "judge", "embedding")},
        }

    def ask(self, questions):
        (self.folder / "questions.jsonl").write_text("".join(json.dumps(each) + "\n" for each in questions))

    def copy_checkout(self):
        """From here on, runs a copy of trailbench that the test may edit."""
        self.checkout = self.folder / "checkout"
        for name in ("config", "envs", "profiles", "resources", "rules", "workflow"):
            shutil.copytree(ROOT / name, self.checkout / name)
        shutil.copy(ROOT / "Snakefile", self.checkout)

    def start(self, *arguments, env=None):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(self.config))
        if not arguments or arguments == ("--dry-run",):
            arguments = ("results/report.md", *arguments)  # `all` also draws the plots, which takes seconds
        command = [sys.executable, "-m", "snakemake", *arguments, "-s", self.checkout / "Snakefile", "--cores", "2"]
        with (self.folder / "output.log").open("w") as log:
            return subprocess.Popen(
                [*command, "--configfile", *self.config_files],
                cwd=self.folder,
                stdout=log,
                stderr=log,
                env=os.environ | SHARING_THE_CORES | (env or {}),
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's `&` would leave it ignored
            )

    def run(self, *arguments, succeeds=True, env=None):
        """How many jobs of each rule ran, or would run."""
        code = self.start(*arguments, env=env).wait()
        assert (code == 0) == succeeds, self.output[-6000:]
        return Counter(
            re.findall(
                r"^(?:local)?rule (?!(?:all|pages|trees|forests|retrieval|trails|calibration|synthesize):)(\w+):",
                self.output,
                re.MULTILINE,
            )
        )

    def run_here(self, until="report"):
        """Runs the study in this process, and returns the kinds of failure that its jobs met."""
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(self.config))
        return InProcessRun(self.config).until(until)

    @property
    def output(self):
        return (self.folder / "output.log").read_text()

    @property
    def report(self):
        return (self.folder / "results" / "report.md").read_text()

    @property
    def failures(self):
        return self.report.split("\n## Failures\n")[1].split("\n## Provenance\n")[0]

    def lines(self, stage, system, corpus="mine"):
        path = self.folder / "results" / corpus / stage / f"{system}.jsonl"
        return {line["id"]: line for line in map(json.loads, path.read_bytes().splitlines())}

    def table(self, name):
        with (self.folder / "results" / "tables" / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))
