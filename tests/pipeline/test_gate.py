"""The gate for CI, on whole runs: it must not pass on results that say nothing of the present."""

import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from support.commands import trailbench, write

SERVICE = "from pathlib import Path\n\ndef answer(question):\n    return Path('reply.txt').read_text()\n"


def run(*words):
    command = [sys.executable, "-c", "from trailbench.cli.main import app; app()", "run", "results/report.md", *words]
    return subprocess.run(command, capture_output=True, text=True)


def gate(second="."):
    """Returns why it failed, or nothing."""
    result = trailbench("compare", "first", second, "--fail-on-regression")
    return str(result.exception) if result.exit_code else ""


def test_it_fails_until_the_second_run_is_complete_current_and_newly_asked(project):
    write("gated_app.py", SERVICE)
    write("reply.txt", "1101")
    config = yaml.safe_dump(project.config | {"systems": ["closed_book", {"name": "live", "call": "gated_app.answer"}]})
    write("trailbench.yaml", config)
    assert run("--cores", "all").returncode == 0
    shutil.copytree("results", "first")
    assert "live was not asked again" in gate() and "trailbench run --ask-again" in gate()

    assert run("--ask-again").returncode == 0
    assert gate() == gate("results") == ""

    edits = {
        "trailbench.yaml": ("seed: 3\n", "trailbench.yaml"),
        "docs/north.pdf": ("\n", "the documents of mine"),
        "questions.jsonl": ('{"id": "new", "question": "Who?"}\n', "the questions of mine"),
    }
    for name, (addition, named) in edits.items():
        before = Path(name).read_bytes()
        Path(name).write_bytes(before + addition.encode())
        assert f"changes in {named}" in gate()
        Path(name).write_bytes(before)
    assert gate() == ""

    assert run("--configfile", "absent.yaml").returncode == 1
    assert "its last run failed" in gate()
    assert "will pass no gate" in trailbench("bundle", "-o", "second.zip").output and "not current" in gate(
        "second.zip"
    )
    assert run().returncode == 0 and gate() == ""

    Path("reply.txt").unlink()
    assert run("--ask-again").returncode == 1 and "no loss can be ruled out" in gate()
