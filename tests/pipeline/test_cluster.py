"""What a cluster needs, as far as that can be tested without one. tests/slurm/run.sh has a real Slurm."""

import errno
import fcntl
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import msgspec
import pytest

from support.chatting import ask
from support.project import ROOT
from support.vllm import chat_with, launches, living
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.models.backends.vllm import state
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.billing.ledger import Entry, Ledger
from trailbench.models.cache import Cache
from trailbench.models.owner import Process
from trailbench.pipeline import cluster, job_resources
from trailbench.pipeline.batches import in_batches
from trailbench.pipeline.job_resources import JobResources
from trailbench.pipeline.plan import Plan
from trailbench.records.documents import Manifest, Source
from trailbench.records.indexes import IndexBuild
from trailbench.storage import locked, write_bytes, write_json

MINE = {"corpus": "mine"}


@pytest.fixture(autouse=True)
def environment():
    before = dict(os.environ)
    yield
    os.environ.clear()
    os.environ.update(before)


def refuse(code):
    def call(*arguments):
        raise OSError(code, os.strerror(code))

    return call


@pytest.mark.parametrize(
    ("backend", "preset", "on_cluster", "gpu", "threads"),
    [
        ("endpoint", "gpu", True, 0, 2),
        ("transformers", "cpu", True, 0, 8),
        ("transformers", "gpu", True, 1, 8),
        ("vllm", "cpu", True, 1, 8),
        ("endpoint", "cpu", False, 0, 64),
        ("transformers", "cpu", False, 1, 64),
    ],
)
def test_a_card_is_queued_for_only_by_a_job_that_will_use_one(project, backend, preset, on_cluster, gpu, threads):
    if backend != "endpoint":
        project.config["models"]["answer"] = {"backend": backend, "name": "a"}
    plan = Plan(project.config | {"preset": preset})
    asks, used = JobResources(plan, lambda: 64, lambda: on_cluster), [plan.settings.models.answer]
    assert (asks.corpus(used)["gpu"](MINE), asks.threads(used)(MINE)) == (gpu, threads)
    assert (asks.corpus()["gpu"](MINE), asks.threads([])(MINE)) == (0, 1)


def test_memory_and_time_grow_with_the_corpus_and_the_attempt(project, monkeypatch):
    asks = JobResources(Plan(project.config), lambda: 1, lambda: True).corpus()
    assert [asks["mem_mb"](MINE, attempt) for attempt in (1, 2)] == [4000, 8000]
    monkeypatch.setattr(
        job_resources, "SOURCES_MB", sum(path.stat().st_size for path in Path("docs").iterdir()) / 2.5e6
    )
    assert (asks["mem_mb"](MINE, 1), asks["runtime"]({}, 1)) == (12000, 90)


def test_the_profile_plans_a_run_in_which_each_rule_says_what_it_needs(project):
    project.config |= {"systems": ["dense", "forest"], "experiments": ["trails"]}
    project.run("--dry-run", "--profile", ROOT / "profiles/slurm")
    asked = dict(re.findall(r"^ *rule (\w+):\n(?: .*\n)*? +resources: (.*)", project.output, re.MULTILINE))
    undeclared = {rule for rule, line in asked.items() if not re.search(r"runtime=\d+, gpu=0", line)}
    assert {"extract_pages", "walk_trails"} <= asked.keys()
    assert undeclared <= {"all", "build_tables", "write_report", "write_html"}


def test_declared_memory_stops_no_local_run(project):
    assert project.run("pages", "--resources", "mem_mb=100") == {"extract_pages": 2, "list_documents": 1}


def test_a_job_keeps_its_runs_preset_and_renews_no_token(project):
    """Its node has a card, and lacks trees that another job has yet to write."""
    smi = Path("bin/nvidia-smi").absolute()
    write_bytes(smi, b"#!/bin/sh\necho 'large, 80000, 80000'\n")
    smi.chmod(0o755)
    write_json(CorpusFiles("mine").manifest, Manifest([], []))
    write_json(CorpusFiles("mine").index("trees"), IndexBuild("", 0))
    project.config |= {"preset": "auto", "evaluate": ["mine", "builtin"]}
    with locked(cluster.RUN_LOCK):
        cluster.begin_run("cpu")
        job = ["--mode", "remote", "--target-jobs", "generate_corpus_1:", "--dry-run", "--printshellcmds"]
        project.run(*job, env={"PATH": f"{smi.parent}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "0"})
    assert '"short":140' in project.output
    assert not Path("results/.stages/retry").exists()


def test_a_job_knows_whether_its_run_goes_on(monkeypatch):
    with locked(cluster.RUN_LOCK):
        cluster.begin_run("cpu")
        first = os.environ["TRAILBENCH_RUN"]
        assert cluster.run_goes_on()
        cluster.begin_run("cpu")
        with monkeypatch.context() as patch:
            patch.setenv("TRAILBENCH_RUN", first)
            assert not cluster.run_goes_on()
    monkeypatch.setattr(cluster.atexit, "register", lambda function: None)
    monkeypatch.setattr(cluster, "freeze_tokens", lambda: None)
    os.environ |= {"SLURM_JOB_ID": "7", "CUDA_VISIBLE_DEVICES": "0"}
    with pytest.raises(TrailbenchError, match="does not share locks"):
        cluster.join_run()
    assert os.environ["CUDA_VISIBLE_DEVICES"] == "", "it was given no card"


def test_no_file_name_reaches_a_wildcard_as_it_is():
    names = in_batches([Source(name, name) for name in ("a, b", "a' b", 'a" $b`', "é\n", "a/b")])
    assert len(names) == 5 and all(re.fullmatch(r"[\w-]+", name, re.ASCII) for name in names)


def test_jobs_do_not_see_or_stop_each_others_servers(vllm):
    state.keep_apart()
    first = dict(os.environ)
    ask(chat_with(vllm, "a"), "Question: x?")
    state.keep_apart()
    ask(chat_with(vllm, "a"), "Question: y?")
    assert len(living()) == 4
    stop_server()
    assert living() == set(launches()[0]["pids"])
    os.environ.update(first)
    stop_server()
    assert not living()


def test_another_hosts_process_id_is_never_signalled(vllm):
    with subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, start_new_session=True
    ) as bystander:
        foreign = msgspec.structs.replace(Process.of(bystander.pid), boot="another host")
        write_json(state.state_file(), state.Server([], foreign, foreign, 1))
        ask(chat_with(vllm, "a"))
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def race(name):
    """Gives the keys that this process paid for, and how many holds it was granted."""
    cache, ledger, paid, granted = Cache("cache", "test", str), Ledger(), [], 0
    for key in map("{:04}".format, range(200)):
        with cache.claim(key):
            if cache.get(key) is None:
                paid.append(key)
                cache.put(key, name)
        granted += ledger.append(Entry("hold", name + key, usd=1), limit=300)
    return paid, granted


def test_jobs_side_by_side_pay_once_for_a_key_and_keep_one_cap():
    with ProcessPoolExecutor(4, get_context("fork")) as pool:
        paid, granted = zip(*pool.map(race, "abcd"), strict=True)
    assert sum(map(len, paid)) == len(set().union(*paid)) == 200
    assert sum(granted) == Ledger().total() == 300


def test_a_file_that_goes_stale_over_nfs_is_no_error(monkeypatch):
    cache = Cache("cache", "test", str)
    cache.put("key", "from another node")
    monkeypatch.setattr(fcntl, "flock", refuse(errno.ESTALE))
    with cache.claim("key"):
        assert cache.get("key") == "from another node"
    monkeypatch.setattr(Path, "read_bytes", refuse(errno.ESTALE))
    assert cache.get("key") is None


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks_is_named(monkeypatch, code):
    monkeypatch.setattr(fcntl, "flock", refuse(code))
    with pytest.raises(TrailbenchError, match=r"ledger\.jsonl is on a file system without locks"):
        Ledger().append(Entry("hold"))
