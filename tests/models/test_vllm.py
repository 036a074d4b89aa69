"""The server's lifecycle, with a real child process in vLLM's place."""

import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.chatting import ask
from support.project import IN_PROSE, wait_until
from support.vllm import chat_with, launches, living
from trailbench.cli import gpu
from trailbench.cli.findings import Findings
from trailbench.config.loading import load_settings
from trailbench.errors import TrailbenchError
from trailbench.hardware import Card
from trailbench.models import environments
from trailbench.models.backends.vllm import state
from trailbench.models.backends.vllm.command import FIXED_KV_CACHE, diagnose, memory_share, placement_arguments
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.environments import build_environment, environment_marker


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
    assert ask(chat_with(vllm, "a"), "crash is 7. Question: crash?")["answer"] == "7"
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
        ("usage: vllm [-h]\nvllm: error: unrecognized arguments: --no-such-flag", "serve_args"),
        ("RuntimeError: Engine core initialization failed. Failed core proc(s): {'EngineCore': -9}", "RAM"),
        ("INFO fine\nKeyError: 'odd'\nRuntimeError: Engine core initialization failed", "KeyError: 'odd'"),
    ],
)
def test_diagnosis(log, advice):
    assert advice in diagnose(log)


# Shortened from what vLLM 0.35.0 wrote.
BEFORE = """Failed to import from vllm._C: ModuleNotFoundError("No module named 'vllm._C'")
(APIServer pid=7) WARNING 01-01 08:55:23 [system_utils.py:289] This can cause errors like `OSError: [Errno 24] Too many`
(APIServer pid=7) WARNING 01-01 08:55:23 [interface.py:1] ImportError: libcuda.so.1
Traceback (most recent call last):
  File "serve.py", line 1, in validate
    raise TypeError("Error: in the source")
"""
LINK = "    For further information visit https://errors.pydantic.dev/2.14/v/value_error\n"
INVALID = "pydantic_core._pydantic_core.ValidationError: "
FAILED_STARTS = {
    "context": (
        f"{INVALID}1 validation error for ModelConfig\n"
        f"  Value error, User-specified max_model_len (16384) is greater [type=value_error, input_type=Args]\n{LINK}",
        "ModelConfig: Value error, User-specified max_model_len (16384) is greater\nLower this model's `context`.",
    ),
    "a cause of several lines": (
        f"{INVALID}1 validation error for ModelConfig\n"
        f"  Value error, Invalid repository ID: 'x'.\nPlease verify:\n [type=value_error, input_type=Args]\n{LINK}",
        "Invalid repository ID: 'x'. Please verify:\nCheck this model's `name` and `revision`.",
    ),
    "two fields": (
        f"{INVALID}2 validation errors for SchedulerConfig\n"
        f"tokens\n  Input should be 1 [type=greater]\n{LINK}seqs\n  Input should be 2 [type=greater]\n{LINK}",
        "SchedulerConfig: tokens Input should be 1; seqs Input should be 2",
    ),
    "parser": (
        "TypeError: Error: --enable-auto-tool-choice requires --tool-call-parser\n",
        "requires --tool-call-parser\nCheck this model's `serve_args`.",
    ),
    "revision": (
        "httpx2.HTTPStatusError: Client error '404 Not Found'\n\nOSError: We couldn't connect\n",
        "'404 Not Found'\nCheck this model's `name` and `revision`.",
    ),
    "no message": ("AssertionError\nRuntimeError: Engine core initialization failed.\n", "AssertionError"),
}


@pytest.mark.parametrize("prefix", ["", "(EngineCore pid=8) ", "(EngineCore pid=8) ERROR 01-01 08:56:20 [core.py:9] "])
@pytest.mark.parametrize("case", FAILED_STARTS)
def test_the_cause_is_found_among_warnings_and_source_lines(case, prefix):
    log, ending = FAILED_STARTS[case]
    found = diagnose(BEFORE + "".join(prefix + line for line in log.splitlines(keepends=True)))
    assert found.endswith(ending) and "Errno" not in found and "in the source" not in found


def test_no_memory_is_kept_back_and_no_sampler_is_compiled_unless_asked_for(vllm, monkeypatch):
    monkeypatch.delenv("VLLM_USE_FLASHINFER_SAMPLER", raising=False)
    ask(chat_with(vllm, "a"))
    monkeypatch.setenv("VLLM_USE_FLASHINFER_SAMPLER", "1")
    ask(chat_with(vllm, "b"))
    assert [launch["flashinfer"] for launch in launches()] == ["0", "1"]
    assert "--no-enable-extensible-kv-cache" in launches()[0]["argv"]


def test_an_older_release_is_started_without_the_flag_that_it_lacks(vllm):
    for text in ("Question: x?", "Question: y?"):
        ask(chat_with(vllm, "older-release"), text)
    (launch,) = launches()
    assert FIXED_KV_CACHE not in launch["argv"]


def examined(monkeypatch, card, **settings):
    """What `doctor --gpu` would have mended before it installs or loads anything."""
    monkeypatch.setattr(gpu, "cuda_card", lambda: card)
    monkeypatch.setattr(gpu, "driver_version", lambda: "580.65.06")
    monkeypatch.setattr(Findings, "check_room", lambda *_: None)
    for step in ("build_environment", "_try_models"):
        monkeypatch.setattr(gpu, step, lambda *_: None)
    found, loaded = Findings(), load_settings({"preset": "gpu"} | settings)
    gpu.try_gpu(found, loaded, {"answer": loaded.models.answer})
    return " ".join(found.problems)


@pytest.mark.parametrize("total", [11264, 12288, 16384, 24576, 81559])
def test_a_card_that_the_doctor_passes_holds_a_full_context(monkeypatch, total):
    assert "10 GiB free" in examined(monkeypatch, Card("any", total, gpu.LEAST_FREE_MIB - 1))
    card = Card("any", total, gpu.LEAST_FREE_MIB)
    assert not examined(monkeypatch, card)
    for_the_cache = memory_share(card, 0.9) * total / 1024 - 5.7 - 1.4
    assert for_the_cache * 2**30 >= load_settings({"preset": "gpu"}).models.answer.context * 147_456


def test_the_doctor_refuses_a_share_that_is_too_small(monkeypatch):
    card = Card("RTX 3060", 12288, 11900)
    assert "`vllm.memory_share` to 0.78" in examined(monkeypatch, card, vllm={"memory_share": 0.77})
    assert not examined(monkeypatch, card, vllm={"memory_share": 0.78})


def test_too_new_a_python_is_refused_before_anything_is_installed(monkeypatch):
    card = Card("RTX 3060", 12288, 11900)
    monkeypatch.setattr(environments, "sys", SimpleNamespace(version_info=(3, 15, 0)))
    with pytest.raises(TrailbenchError, match=r"below 3\.15, and this is 3\.15.*PYTHON=python3\.14"):
        build_environment("cache", "vllm")
    assert not Path("cache").exists()
    assert "below 3.15" in examined(monkeypatch, card)
    assert not examined(monkeypatch, card, vllm={"executable": "mine"})
    monkeypatch.setattr(environments, "sys", SimpleNamespace(version_info=(3, 14, 9)))
    assert not examined(monkeypatch, card)


def test_the_gpu_preset_samples_as_qwen_advises_and_judges_greedily():
    models = load_settings({"preset": "gpu"}).models
    assert (models.answer.temperature, models.answer.extra_body) == (
        0.7,
        {"top_p": 0.8, "top_k": 20, "presence_penalty": 1.5},
    )
    assert (models.judge.temperature, models.judge.extra_body) == (0, {})


@pytest.mark.parametrize(("free", "share"), [(12200, "0.9"), (10500, "0.812")])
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
