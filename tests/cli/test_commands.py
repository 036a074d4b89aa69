"""`init`, `run`, `doctor` and `--help`."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from snakemake.cli import get_argument_parser, get_profile_dir, parse_cores
from snakemake.common.configfile import load_configfile
from snakemake.settings.enums import Quietness

from support.commands import trailbench
from support.project import wait_until
from support.vllm import launches, living
from trailbench.cli import running
from trailbench.config.loading import load_settings
from trailbench.errors import TrailbenchError
from trailbench.pipeline.plan import Plan

COMMAND = [sys.executable, "-c", "from trailbench.cli.main import app; app()"]
QUESTION = json.dumps({"id": "q", "question": "Who?", "answer": "Me", "document": "note"})


def folder_of_notes(name="notes"):
    Path(name).mkdir(exist_ok=True)
    Path(name, "note.txt").write_text("It was me.")
    return Path(name)


def written_corpus():
    return Plan(load_configfile("trailbench.yaml"), {"preset": "cpu"}).corpora["mine"]


def test_help_imports_nothing_heavy():
    shown = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "doctor" in shown.stdout and "typer" in imported
    assert not imported & {"torch", "snakemake", "numpy", "pydantic", "yaml", "openai", "msgspec", "psutil"}


@pytest.mark.parametrize(
    "name", ["a: b #c", "no", "1e3", "~x", "?{x} $y", '"it\'s"\\\n', "Bücher 📚 ", "x y " * 50, "."]
)
def test_init_writes_a_valid_config_for_any_folder(name):
    assert "trailbench run" in trailbench("init", folder_of_notes(name)).output
    assert written_corpus().documents.samefile(name) and written_corpus().synthesized


def test_the_written_config_is_valid_with_every_key_uncommented():
    trailbench("init", folder_of_notes())
    _, text = Path("trailbench.yaml").read_text().split("\n", 1)
    assert load_settings(yaml.safe_load(text.replace("\n# ", "\n"))).budget_usd == 5


@pytest.mark.parametrize(
    ("files", "chosen", "said"),
    [
        ({"notes/questions.jsonl": QUESTION, "qa.jsonl": QUESTION}, "notes/questions.jsonl", "Questions: 1"),
        ({"My Questions.jsonl": QUESTION, "ledger.jsonl": ""}, "My Questions.jsonl", "Questions: 1"),
        ({"questions.jsonl": QUESTION, "qa.jsonl": QUESTION}, "synthesize", "Any of these"),
        ({"questions.jsonl": QUESTION.replace("note", "other")}, "synthesize", "no document `other`"),
    ],
)
def test_init_takes_a_question_file_only_if_it_is_obvious(files, chosen, said):
    folder = folder_of_notes()
    for name, text in files.items():
        Path(name).write_text(text)
    assert said in trailbench("init", folder).output
    assert written_corpus().questions == Path(chosen)


def test_init_overwrites_nothing_and_needs_documents():
    assert "does not exist" in trailbench("init", "absent").output and not Path("trailbench.yaml").exists()
    Path("trailbench.yaml").write_text("sample: 3")
    refused = trailbench("init", folder_of_notes())
    assert refused.exit_code == 1 and Path("trailbench.yaml").read_text() == "sample: 3"
    assert "doctor --configfile 'my own.yaml'" in trailbench("init", "notes", "-o", "my own.yaml").output


def test_commands_read_the_usual_config_only_when_given_none():
    Path("trailbench.yaml").write_text("sampel: 3")
    Path("other.yaml").write_text("systms: []")
    for command in ("estimate", "check", "doctor"):
        assert "sampel" in trailbench(command).output
        assert "sampel" not in trailbench(command, "--configfile", "other.yaml").output


@pytest.fixture(scope="module")
def parse():
    parser = get_argument_parser()
    return lambda line: parser.parse_args(running.snakemake_arguments(shlex.split(line), parser, get_profile_dir))


@pytest.mark.parametrize(
    ("line", "targets", "expected"),
    [
        ("", [], {"configfile": [Path("trailbench.yaml")], "cores": None}),
        ("--configfile a.yaml trees -n pages", ["trees", "pages"], {"configfile": [Path("a.yaml")], "dryrun": True}),
        (
            "--configfile a.yaml b.yml results/x.json",
            ["results/x.json"],
            {"configfile": [Path("a.yaml"), Path("b.yml")]},
        ),
        ("--configfile=a.yaml trees --configfiles b.yml", ["trees"], {"configfile": [Path("a.yaml"), Path("b.yml")]}),
        ("--config sample=3 seed=1 trees", ["trees"], {"config": ["sample=3", "seed=1"]}),
        ("-npc 3 trees", ["trees"], {"cores": 3, "dryrun": True}),
        ("-c3 trees --quiet pages", ["trees", "pages"], {"cores": 3}),
        ("--dag trees --latency 7 pages", ["trees", "pages"], {"latency_wait": 7}),
        ("--forcerun a b -- trees", ["trees"], {"forcerun": {"a", "b"}}),
        ("-d inner", [], {"configfile": [Path("inner/trailbench.yaml")]}),
        ("--cores all", [], {"cores": parse_cores("all")}),
        ("trees -nc all pages", ["trees", "pages"], {"cores": parse_cores("all"), "dryrun": True}),
        ("--cor all all", ["all"], {"cores": parse_cores("all")}),
        ("--quiet all trees", ["trees"], {"quiet": {Quietness.ALL}}),
        ("--forcerun pages trees", [], {"forcerun": {"pages", "trees"}}),
        ("--report results/workflow.html pages", ["pages"], {"report": Path("results/workflow.html")}),
        ("--set-threads all=1 pages --ask-again trees", ["pages", "trees"], {}),
    ],
)
def test_run_takes_flags_and_targets_in_any_order(parse, line, targets, expected):
    Path("inner").mkdir()
    for name in ("trailbench.yaml", "a.yaml", "b.yml", "inner/trailbench.yaml"):
        Path(name).touch()
    arguments = parse(line)
    assert list(arguments.targets) == targets
    assert {key: getattr(arguments, key) for key in expected} == expected


# What the manuals of releases 7f5e899 and d7b1d25 give for `trailbench run`, or for `snakemake`, whose flags it takes.
DOCUMENTED = {
    "": [],
    "--dry-run": [],
    "--cores all": [],
    "--config sample=20 retrieval": ["retrieval"],
    "--configfile mine.yaml trees --cores 4": ["trees"],
    "--profile slurm": [],
    "--profile profiles/slurm --config preset=gpu": [],
    "--cores all --configfile mine.yaml": [],
    "--report workflow.html": [],
    "pages --cores 2": ["pages"],
    **{f"{target} --cores all": [target] for target in ("calibration", "forests", "trails", "trees")},
    **{f"{target} --cores all --configfile mine.yaml": [target] for target in ("forests", "retrieval", "trails")},
}


@pytest.mark.parametrize(("line", "targets"), DOCUMENTED.items())
def test_every_documented_command_line_still_parses(parse, line, targets):
    Path("mine.yaml").touch()
    assert list(parse(line).targets) == targets


@pytest.mark.parametrize("word", ["all", "trees", "results/x"])
def test_no_flag_of_snakemakes_loses_a_value_that_looks_like_a_target(word):
    parser = get_argument_parser()
    ours = {"configfile", "profile", "directory"}
    needing_one = [each for each in parser._actions if each.nargs in (None, "+", 1) and each.dest not in ours]
    flags = [flag for each in needing_one for flag in each.option_strings]
    assert {"--cores", "-j", "--local-cores", "--until", "--snakefile"} <= set(flags)
    for flag in [*flags, "--forcerun", "--wait-for-files", "--generate-unit-tests", "--cache"]:
        arguments = running.snakemake_arguments([flag, word], parser, get_profile_dir)
        assert arguments[0] == "--snakefile" and arguments[-2:] == [flag, word], flag


def test_a_packaged_profile_is_used_unless_the_user_has_one(parse, monkeypatch, tmp_path):
    monkeypatch.setattr(running, "PROFILES", tmp_path / "packaged")
    (running.PROFILES / "cluster").mkdir(parents=True)
    assert parse("--profile cluster").profile == [str(tmp_path / "packaged/cluster")]
    with pytest.raises(TrailbenchError, match="no profile `clutser`"):
        parse("--profile=clutser")
    Path("cluster").mkdir()
    Path("cluster/config.yaml").touch()
    assert parse("--profile cluster").profile == ["cluster"]


@pytest.mark.slow
def test_run_is_snakemake_to_a_signal_and_in_its_exit_code(project, server):
    Path("trailbench.yaml").write_text(yaml.safe_dump(project.config))
    assert subprocess.run([*COMMAND, "run", "--no-such-flag"]).returncode == 2
    assert subprocess.run([*COMMAND, "run", "no_such_target"]).returncode == 1
    server.delay = 1
    run = subprocess.Popen([*COMMAND, "run"])
    wait_until(lambda: server.seen)
    run.kill()
    assert run.wait() == -signal.SIGKILL
    server.delay = 0
    assert subprocess.run([*COMMAND, "run", "pages"]).returncode == 0, "no Snakemake is left to hold the folder"


@pytest.fixture
def card(tmp_path, monkeypatch):
    def fit(driver="580.65.06", free=11500):
        program = tmp_path / "bin" / "nvidia-smi"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f'#!/bin/sh\ncase $1 in *driver*) echo {driver};; *) echo "Card, 12288, {free}";; esac\n')
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("trailbench.cli.gpu.WEIGHTS_GIB", 0)
    monkeypatch.setattr("trailbench.cli.gpu.build_environment", lambda *_: pytest.fail("vLLM would be installed"))
    return fit


def doctor(project, *flags):
    Path("trailbench.yaml").write_text(yaml.safe_dump(project.config))
    return trailbench("doctor", *flags)


def test_the_doctor_says_whether_a_key_is_set_and_never_what_it_is(project, server, monkeypatch):
    project.config["models"]["answer"]["api_key_env"] = "MY_KEY"
    result = doctor(project)
    assert result.exit_code == 1 and "Set MY_KEY" in result.output
    monkeypatch.setenv("MY_KEY", "sk-planted")
    result = doctor(project)
    assert result.exit_code == 0 and "MY_KEY is set" in result.output and "planted" not in result.output
    assert "2 files, 2 questions" in result.output and "answer: the-answer" in result.output and not server.seen


def test_the_doctor_warns_of_what_would_tilt_a_study(project):
    project.config |= {"systems": ["dense"], "chunks": {"tokens": 512}, "agent": {"steps": 2}}
    del project.config["models"]["judge"], project.config["models"]["embedding"]
    result = doctor(project)
    assert result.exit_code == 0 and "Nothing to mend" not in result.output
    for warning in (
        "set models.judge",
        "agent.steps is 2 (default 14)",
        "reads 256 tokens, and would cut chunks of 512",
    ):
        assert warning in result.output.split("Warnings:")[1]


def test_the_doctor_lists_every_fault_and_survives_a_broken_config(project):
    project.config["corpora"]["mine"]["documents"] = "absent"
    project.config |= {"systems": ["bm52"], "cache": "questions.jsonl/cache"}
    to_mend = doctor(project).output.split("To mend:")[1]
    assert "absent does not exist" in to_mend and "`bm25`" in to_mend and "cannot be written" in to_mend
    Path("trailbench.yaml").write_text("models: [")
    result = trailbench("doctor")
    assert result.exit_code == 1 and "cores" in result.output and "trailbench.yaml cannot be read" in result.output


def test_the_doctor_loads_each_model_in_turn_and_leaves_no_server(project, server, card, vllm):
    card()
    project.config |= {"preset": "auto", "systems": ["dense"], "vllm": {"executable": vllm}}
    project.config["models"] |= {role: {"backend": "vllm", "name": role} for role in ("answer", "judge")}
    result = doctor(project, "--gpu")
    assert result.exit_code == 0 and "gpu, since the card has 12.0 GiB" in result.output, result.output
    assert [launch["model"] for launch in launches()] == ["answer", "judge"] and not living()
    assert result.output.count("kept to a schema") == 2 and [call["input"] for call in server.seen] == [["probe"]]


def test_one_model_that_fails_hides_no_other(project, server, card, vllm):
    card()
    project.config["vllm"] = {"executable": vllm}
    project.config["models"]["answer"] = {"backend": "vllm", "name": "too-long"}
    server.script = lambda request: {"any": "thing"}
    result = doctor(project, "--gpu")
    assert result.exit_code == 1 and "`context` to 9120" in result.output and not living()
    assert "the-judge" in result.output and "does not honour a JSON schema" in result.output


def test_nothing_is_loaded_without_a_card_a_driver_memory_and_disk(project, server, card, monkeypatch):
    project.config["preset"] = "gpu"
    project.config["models"]["answer"] = {"backend": "vllm", "name": "a"}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "no CUDA card" in doctor(project, "--gpu").output
    card(driver="535.1", free=4000)
    monkeypatch.setattr("trailbench.cli.gpu.WEIGHTS_GIB", 10**9)
    result = doctor(project, "--gpu")
    assert all(advice in result.output for advice in ("Update the NVIDIA driver", "Close other", "Make room"))
    assert result.exit_code == 1 and not server.seen
