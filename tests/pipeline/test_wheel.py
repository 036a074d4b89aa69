"""An installed copy, which cannot see the checkout. `make check-wheel` runs these."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
import yaml

from support.commands import EXAMPLE, write
from support.project import ROOT, SHARING_THE_CORES
from trailbench.fingerprint import SCRIPTS, fingerprint

pytestmark = pytest.mark.slow

OWN = "my_systems.first_pages"


def call(*command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | SHARING_THE_CORES
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def install(source):
    """Into a new environment. It borrows this one's libraries, but not the .pth file that leads to the checkout."""
    home = Path("an environment").absolute()
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = home / "bin" / "python"
    flags = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile")
    call(python, "-m", "pip", "install", *flags, source)
    seen = call(python, "-c", "import sys, trailbench; print(trailbench.__file__, *sys.path, sep='\\n')").splitlines()
    assert Path(seen[0]).is_relative_to(home) and str(ROOT / "workflow") not in seen
    return python, home / "bin" / "trailbench"


def test_the_wheel_runs_the_workflow_and_a_users_system(project):
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT)  # the sdist, and from it the wheel
    (wheel,) = Path("dist").glob("*.whl")
    folders = ("config", "envs", "profiles", "resources", "rules")
    files = {path.relative_to(ROOT) for name in folders for path in (ROOT / name).rglob("*") if path.is_file()}
    assert {f"trailbench/shipped/{path}" for path in files} <= set(zipfile.ZipFile(wheel).namelist())
    python, trailbench = install(wheel)

    scripts = [path.stem for path in SCRIPTS.glob("*.py")]
    each = f"from trailbench.fingerprint import fingerprint; print(*map(fingerprint, {scripts}))"
    assert call(python, "-c", each).split() == list(map(fingerprint, scripts))

    assert "from questions.jsonl" in call(trailbench, "init", "docs")
    write("my_systems/first_pages.py", EXAMPLE + "\nfrom . import sibling\n")
    write("my_systems/sibling.py", "")
    with Path("trailbench.yaml").open("a") as config:
        yaml.safe_dump({"systems": ["bm25", OWN], "models": project.config["models"]}, config)
    assert "Nothing to mend" in call(trailbench, "doctor")
    assert f"Provided cores: {len(os.sched_getaffinity(0))}" in call(trailbench, "run")
    assert [(row["system"], row["correct"]) for row in project.table("accuracy")] == [("bm25", "2"), (OWN, "2")]
    assert "installed as version" in project.report and str(project.folder) not in project.report
    call(trailbench, "bundle", "-o", "mine.zip")
    assert "Inputs that differ: 0" in call(trailbench, "compare", "mine.zip", ".")
    assert f'"{OWN}"' in zipfile.ZipFile("mine.zip").read("bundle.json").decode(), "its code is hashed"

    write("my_systems/sibling.py", "EDITED = True")
    planned = call(trailbench, "run", "--configfile", "trailbench.yaml", "all", "-n")
    assert {line.rpartition("=")[2] for line in planned.splitlines() if "wildcards:" in line} == {OWN}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_a_git_url_installs_the_workflow_and_knows_its_commit(project):
    commit = call("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    _, trailbench = install(f"git+{ROOT.as_uri()}@{commit}")
    call(trailbench, "init", "docs")
    call(trailbench, "run", "--config", "preset=cpu", "systems=[bm25]", "pages")
    assert Path("results/mine/documents.json").exists()
    Path("trailbench.yaml").write_text(yaml.safe_dump(project.config))
    assert f"commit {commit}" in call(trailbench, "doctor")
