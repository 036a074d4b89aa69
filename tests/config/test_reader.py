"""When the cpu preset's reader answers, and when its tiny chat model does."""

import pytest

from trailbench.config.loading import load_settings, tiny_model
from trailbench.errors import TrailbenchError
from trailbench.pipeline.plan import Plan

READER = {"backend": "reader", "name": "google/flan-t5-base"}
CHAT = {"backend": "endpoint", "name": "mine", "base_url": "http://127.0.0.1:8000/v1"}
SYNTHESIS = {
    "evaluate": ["mine"],
    "corpora": {"mine": {"format": "folder", "documents": ".", "questions": "synthesize"}},
}


def load(**config):
    return load_settings({"preset": "cpu", **config})


def test_a_first_run_asks_enough_short_questions_of_the_one_call_systems():
    plan = Plan({"preset": "cpu"})
    assert plan.settings.models.answer.is_reader and plan.builtin["builtin"].short >= 100
    assert set(plan.systems) - set(plan.retrievers) == {"closed_book", "oracle"}
    assert "judge" not in plan.roles() and [each.name for each in plan.experiments] == ["trails"]


@pytest.mark.parametrize(
    "config",
    [
        {"systems": ["bm25", "tree"]},
        {"systems": [{"name": "mine", "use": "forest"}]},
        {"systems": ["my_systems.mine"]},
        {"prompt": "Be brief."},
        {"models": {"answer": {"backend": "transformers", "name": tiny_model()}}},
        SYNTHESIS,
    ],
)
def test_a_config_that_needs_a_chat_model_runs_as_it_did(config):
    settings = load(**config)
    assert settings.models.answer.name == settings.judge.name == tiny_model()
    assert settings.agent.steps == 3 and settings.corpora["builtin"].question_count == 3


def test_naming_a_chat_model_brings_the_agents_to_the_same_questions():
    settings = load(models={"answer": CHAT})
    assert {"tree", "forest", "combined"} <= set(settings.systems) and settings.reading.tokens == 4000
    assert settings.corpora["builtin"] == load().corpora["builtin"]
    assert load(corpora={"builtin": {"questions": 6}}).corpora["builtin"].question_count == 7


def test_a_reader_can_be_named_and_judged_by_a_model():
    settings = load(models={"answer": READER, "judge": CHAT}, systems=["bm25", {"name": "ours", "answers": "a.csv"}])
    assert settings.judge.name == "mine" and settings.reading == load().reading
    assert settings.writer == settings.models.index


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"models": {"answer": READER}, "systems": ["tree"]}, "`tree` is an agent"),
        ({"models": {"answer": READER}, "prompt": "Be brief."}, "cannot follow a `prompt`"),
        ({"models": {"judge": READER}}, "for the `answer` role alone"),
    ],
)
def test_a_reader_is_refused_what_it_cannot_do(config, cause):
    with pytest.raises(TrailbenchError, match=cause):
        Plan({"preset": "cpu", **config})
