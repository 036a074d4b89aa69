import re
from pathlib import Path
from typing import get_args

import pytest
import yaml
from pydantic import BaseModel

from support.project import ROOT
from trailbench.config import loading
from trailbench.config.corpora import Corpus
from trailbench.config.loading import load_settings, read_config
from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.hardware import Card
from trailbench.pipeline.plan import Plan

REMOTE = {"backend": "endpoint", "name": "theirs", "base_url": "https://example.invalid/v1"}
BOTH = {"answer": REMOTE, "judge": REMOTE}


@pytest.mark.parametrize(
    ("card", "preset"), [(None, "cpu"), (Card("small", 8192, 8000), "cpu"), (Card("RTX 3060", 12288, 9000), "gpu")]
)
def test_auto_follows_the_card(monkeypatch, card, preset):
    monkeypatch.setattr(loading, "cuda_card", lambda: card)
    assert load_settings().preset == preset


def test_a_role_is_replaced_whole_and_a_section_is_merged():
    preset = load_settings({"preset": "cpu"})
    settings = load_settings({"preset": "cpu", "models": {"answer": REMOTE}, "agent": {"steps": 9}, "corpora": None})
    assert preset.models.answer.revision and settings.models.answer.revision is None
    assert settings.models.judge == preset.models.judge
    assert (settings.agent.steps, settings.agent.observation_tokens) == (9, 4000)


@pytest.mark.parametrize("card", [None, Card("RTX 3060", 12288, 9000)])
def test_limits_follow_the_answer_model_and_not_the_machine(monkeypatch, card):
    monkeypatch.setattr(loading, "cuda_card", lambda: card)
    own, full = load_settings({"models": {"answer": REMOTE}}), load_settings({"preset": "api", "models": BOTH})
    assert (own.agent, own.search, own.sample, own.synthesis) == (full.agent, full.search, None, full.synthesis)
    assert load_settings({"preset": "cpu", "systems": ["tree"]}).agent.steps == 3


def test_a_key_that_is_set_twice_is_refused_and_a_merge_is_not():
    Path("twice.yaml").write_text("budget_usd: 5\nmodels: {}\nbudget_usd: 500\n")
    with pytest.raises(TrailbenchError, match="`budget_usd` is set twice, on lines 1 and 3"):
        read_config(Path("twice.yaml"))
    Path("deep.yaml").write_text("systems:\n- {a: 1, a: 2}")
    with pytest.raises(TrailbenchError, match="`a` is set twice"):
        read_config(Path("deep.yaml"))
    Path("merged.yaml").write_text("a: &a {name: x}\nb: {<<: *a, name: y}")
    assert read_config(Path("merged.yaml"))["b"] == {"name": "y"}


def test_a_date_is_taken_as_it_was_typed():
    role = REMOTE | yaml.safe_load("{revision: 2024-08-06, price: {input: 1, date: 2026-01-31}}")
    answer = load_settings({"models": {"answer": role}}).models.answer
    assert (answer.revision, answer.price.date) == ("2024-08-06", "2026-01-31")


def test_the_gpu_preset_judges_with_another_model():
    models = load_settings({"preset": "gpu"}).models
    assert models.judge.name != models.answer.name


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sistems": []}, "unknown key `sistems`. Did you mean `systems`?"),
        ({"systems": ["bm52"]}, "Did you mean `bm25`?"),
        ({"systems": ["bm25", "bm25"]}, "`bm25` is listed twice"),
        ({"evaluate": ["bultin"]}, "Did you mean `builtin`?"),
        ({"preset": "gpus"}, "Did you mean `gpu`?"),
        ({"sample": 0}, "sample: Input should be greater than 0"),
        ({"corpora": {"a": {"format": "pdf"}}}, "corpora.a: `format` must be"),
        ({"corpora": {"a": {"format": "folder", "document": "x"}}}, "corpora.a: unknown key `document`"),
        ({"corpora": {"a": {"format": "folder", "documents": "x"}}}, "corpora.a.questions: this key is required"),
        ({"corpora": {"../a": {"format": "builtin"}}}, "cannot name a folder"),
        ({"models": {"answer": {"backend": "endpoint", "name": "x"}}}, "needs a `base_url`"),
        ({"models": {"judge": {**REMOTE, "max_token": 5}}}, "models.judge: unknown key `max_token`"),
        ({"models": {"answer": REMOTE}, "budget_usd": 5}, "the price of theirs is not known"),
        ({"models": {"answer": {**REMOTE, "extra_body": {"n": 9}}}}, "must not change the length or number"),
        ({"preset": "api"}, "models.answer.name: this key is required"),
    ],
)
def test_a_bad_config_names_its_cause(config, message):
    with pytest.raises(TrailbenchError, match=re.escape(message)):
        Plan({"preset": "cpu", **config})


@pytest.mark.parametrize(
    "misplaced",
    [
        {"extra_body": {"api_key": "sk-secret"}},
        {"api_key": "sk-secret"},
        {"api_key_env": "sk-secret"},
        {"base_url": "https://u:sk-secret@h/v1"},
    ],
)
def test_a_key_in_the_config_is_refused_and_not_repeated(misplaced):
    with pytest.raises(TrailbenchError, match="api_key_env") as refusal:
        load_settings({"models": {"answer": REMOTE | misplaced}})
    assert "sk-secret" not in str(refusal.value)


@pytest.mark.parametrize("path", sorted((ROOT / "config" / "examples").iterdir()), ids=lambda path: path.name)
def test_examples_are_valid(path):
    assert load_settings(read_config(path)).models.answer.backend in ("endpoint", "vllm")


def test_the_commented_config_is_valid_when_uncommented():
    text = (ROOT / "config" / "config.yaml").read_text().split("\n\n", 1)[1]
    assert load_settings(yaml.safe_load(re.sub(r"^# ", "", text, flags=re.MULTILINE))).evaluate == ["mine"]


def test_every_key_is_documented():
    def keys(kind):
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            for name, field in kind.model_fields.items():
                yield name
                yield from keys(field.annotation)
        for argument in get_args(kind):
            yield from keys(argument)

    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.+?)`", (ROOT / "docs/configuration.md").read_text()))))
    assert {*keys(Settings), *keys(Corpus)} - documented == set()
