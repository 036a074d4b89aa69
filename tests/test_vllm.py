"""The server's lifecycle, with a real child process in vLLM's place."""

import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from project import IN_PROSE, ROOT, wait_until
from test_chat import GOOD, ask
from trailbench.config.roles import ChatModel, Runtime, VllmSettings
from trailbench.errors import TrailbenchError
from trailbench.hardware import Card
from trailbench.models import environments
from trailbench.models.backends.vllm import state
from trailbench.models.backends.vllm.command import diagnose, placement_arguments
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat
from trailbench.models.environments import build_environment, environment_marker


@pytest.fixture
def vllm(tmp_path):
    program = tmp_path / "vllm"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/tests/fake_vllm.py" "$@"\n')
    program.chmod(0o755)
    yield str(program)
    stop_server()


def chat_with(vllm, name):
    runtime = Runtime(cache="cache", vllm=VllmSettings(executable=vllm))
    return Chat("answer", ChatModel(backend="vllm", name=name), runtime, Wallet(None))


def launches():
    path = Path("launches.jsonl")
    return list(map(json.loads, path.read_text().splitlines())) if path.exists() else []


def living():
    pids = {pid for launch in launches() for pid in launch["pids"]}
    found = [each for each in psutil.process_iter(["status"]) if each.pid in pids]
    return {each.pid for each in found if each.info["status"] != psutil.STATUS_ZOMBIE}


def test_the_server_is_shared_swapped_and_not_started_for_a_hit(vllm):
    for name, text in [("a", "Question: x?"), ("a", "Question: y?"), ("b", "Question: x?"), ("a", "Question: x?")]:
        ask(chat_with(vllm, name), text)
    assert [launch["model"] for launch in launches()] == ["a", "b"]
    assert living() == set(launches()[1]["pids"])
    assert "--host 127.0.0.1" in " ".join(launches()[0]["argv"])
    stop_server()
    assert not living()


def test_concurrency_follows_the_kv_cache(vllm):
    chat = chat_with(vllm, "a")
    ask(chat, "x" * 1900 + " Question: x?")
    assert chat.slots() == 4  # 2,000 tokens of cache, and under 500 a conversation


def test_nothing_else_takes_the_card_while_the_server_is_up(vllm, monkeypatch):
    monkeypatch.setattr(state, "cuda_card", lambda: Card("large", 80000, 40000))
    assert state.card_is_free()
    ask(chat_with(vllm, "a"))
    assert not state.card_is_free()


def test_a_server_that_dies_mid_run_is_started_again(vllm):
    assert ask(chat_with(vllm, "a"), "crash is 7. Question: crash?") == GOOD
    assert len(launches()) == 2
    wait_until(lambda: living() == set(launches()[1]["pids"]))


def test_a_death_at_start_gives_the_cause_and_the_setting(vllm):
    with pytest.raises(TrailbenchError, match=r"(?s)KV cache is needed.*`context` to 9120 or less"):
        ask(chat_with(vllm, "too-long"))
    wait_until(lambda: not living())


@pytest.mark.parametrize(
    ("log", "advice"),
    [
        ("ValueError: Free memory on device cuda:0 (3/12 GiB) on startup is less than", "vllm.memory_share"),
        ("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate", "smaller model"),
        ("RuntimeError: The NVIDIA driver on your system is too old", "CUDA 13"),
        ("INFO fine\nKeyError: 'odd'\nRuntimeError: Engine core initialization failed", "KeyError: 'odd'"),
    ],
)
def test_diagnosis(log, advice):
    assert advice in diagnose(log)


@pytest.mark.parametrize(("free", "share"), [(12200, "0.9"), (10500, "0.82")])
def test_the_memory_share_follows_what_is_free(free, share):
    assert placement_arguments(1, Card("RTX 3060", 12288, free), 0.9)[-1] == share


def on_vllm(project, vllm, *serve_args):
    project.config["vllm"] = {"executable": vllm}
    project.ask(IN_PROSE)
    for role in ("answer", "judge"):
        project.config["models"][role] = {"backend": "vllm", "name": role, "serve_args": list(serve_args)}


def test_a_run_loads_each_model_once_after_all_embedding_and_stops_it(project, server, vllm):
    on_vllm(project, vllm)
    project.config["corpora"]["builtin"] = {"questions": 2, "multihop": 0}
    project.config |= {"evaluate": ["mine", "builtin"], "systems": ["closed_book", "dense"]}
    loaded_when_embedding = []
    server.script = lambda request: loaded_when_embedding.extend(launches())
    project.run()
    assert [launch["model"] for launch in launches()] == ["answer", "judge"]
    assert server.calls and not loaded_when_embedding and not living()
    project.config["systems"].append("oracle")
    jobs = project.run("--dry-run")
    assert jobs["answer_questions"] == jobs["judge_answers"] == 2, "ordering the work must not rerun the other systems"


@pytest.mark.parametrize("ending", ["ctrl-c", "kill", "error"])
def test_the_server_stops_however_the_run_ends(project, vllm, ending):
    on_vllm(project, vllm, "--delay", "1")
    project.config["systems"] = ["oracle"]
    if ending == "error":
        project.config["models"]["judge"] = {"backend": "transformers", "name": str(project.folder / "docs")}
    run = project.start()
    wait_until(Path("asked").exists)
    assert living()
    if ending == "ctrl-c":
        os.killpg(run.pid, signal.SIGINT)
    elif ending == "kill":
        run.kill()
    assert run.wait() != 0
    wait_until(lambda: not living(), 30)


def test_the_gpu_preset_builds_vllm_on_first_use(project):
    project.config |= {"preset": "gpu", "models": {}}
    assert project.run("--dry-run")["build_vllm"] == 1
    assert "build_vllm" not in project.run("retrieval", "--dry-run")


@pytest.mark.slow
def test_an_environment_is_marked_only_once_it_is_complete(tmp_path, monkeypatch):
    monkeypatch.setattr(environments, "REQUIREMENTS", tmp_path)
    requirements = tmp_path / "tool.txt"
    requirements.write_text("not a requirement !\n")
    with pytest.raises(TrailbenchError, match=r"tool\.txt failed"):
        build_environment("cache", "tool")
    assert not environment_marker("cache", "tool").exists()
    requirements.write_text("tabulate==0.10.0\n")
    build_environment("cache", "tool")
    assert (environment_marker("cache", "tool").parent / "bin" / "tabulate").exists()
