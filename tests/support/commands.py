"""The `trailbench` command, and a user's own system."""

import importlib
import re
from pathlib import Path

from typer.testing import CliRunner

from support.project import ROOT
from trailbench.cli.main import app


def trailbench(*words):
    return CliRunner().invoke(app, list(map(str, words)))


EXAMPLE = re.search(r"```python\n(.+?)```", (ROOT / "docs/systems.md").read_text(), re.DOTALL)[1]
SCORER_EXAMPLE = re.search(r"```python\n(.+?)```", (ROOT / "docs/judging.md").read_text(), re.DOTALL)[1]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    importlib.invalidate_caches()
