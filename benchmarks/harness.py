"""What the benchmarks share: running the workflow in a scratch folder, and printing a figure beside its target."""

import hashlib
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from trailbench.config.loading import load_settings
from trailbench.documents.library import Library
from trailbench.engine.needs import Needs, runtime_for
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.resources import PROJECT
from trailbench.systems.base.system import Components

EIGHT_PASSAGES = {"reading": {"passages": 8, "tokens": 100_000}}
"""For the targets that count the first eight, however long."""


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


def timed(command: list[str], folder: Path) -> Timing:
    """The CPU time is that of the command and all that it starts."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return Timing(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def snakemake(folder: Path, config: dict[str, Any], *targets: str) -> Timing:
    (folder / "config.yaml").write_text(yaml.safe_dump({"preset": "cpu", **config}))
    workflow = [sys.executable, "-m", "snakemake", *targets, "-s", str(PROJECT / "Snakefile"), "--cores", "all"]
    return timed([*workflow, "--configfile", "config.yaml"], folder)


def verdict(label: str, figure: str, target: str, met: bool) -> None:
    print(f"{label}: {figure} (target {target}: {'met' if met else 'MISSED'})", flush=True)


def open_components(corpus: str, system: str) -> Components:
    """Of the run in the working folder."""
    settings = load_settings(yaml.safe_load(Path("config.yaml").read_text()) | {"systems": [system]})
    return Components(Library(CorpusFiles(corpus)), Needs(system, settings).settings, Models(runtime_for(settings)))


def held_out(question: str) -> bool:
    """By a hash of its id: whether it is in the half that nothing was tuned on."""
    return hashlib.sha256(question.encode()).digest()[0] % 2 == 1
