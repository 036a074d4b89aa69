"""Entries of `systems` that are mappings."""

import pytest

from trailbench.config.loading import load_settings
from trailbench.engine.needs import Needs
from trailbench.errors import TrailbenchError
from trailbench.report.provenance import full_config


def settings_of(*systems):
    return load_settings({"preset": "cpu", "systems": list(systems)})


def test_a_sweep_makes_each_combination_and_they_share_the_indexes_that_they_can():
    models = [{"backend": "transformers", "name": f"org/{name}"} for name in ("small", "large")]
    settings = settings_of("dense", {"use": "hybrid", "sweep": {"chunks.tokens": [128, 256], "models.answer": models}})
    assert settings.systems == ["dense", "hybrid-128-small", "hybrid-128-large", "hybrid-256-small", "hybrid-256-large"]
    variant_folders = [Needs(name, settings).variant_folders for name in settings.systems]
    assert (
        variant_folders[1] == variant_folders[2]
        and variant_folders[1].keys() == {"chunks", "bm25", "vectors"}
        and not any(variant_folders[3:])
    )
    assert (settings.reading.tokens, settings.of("hybrid-128-large").reading.tokens) == (500, 4000)
    again = load_settings(full_config(settings))
    assert again.variants == settings.variants and again.reading == settings.reading


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"answers": "a.csv"}, "needs a `name`"),
        ({"name": "a", "use": "bm25", "call": "b.c"}, "at most one"),
        ({"name": "a", "answers": "a.csv", "prompt": "x"}, "takes no settings"),
        ({"name": "../a", "use": "bm25"}, "cannot name a file"),
        ({"name": "dense", "use": "bm25"}, "another `name`"),
        ({"use": "bm25", "chunk": {}}, "Did you mean `chunks`"),
        ({"use": "bm25", "reading": {"token": 1}}, "(?s)`bm25`.*Did you mean `tokens`"),
        ({"use": "bm25", "models": {"judge": {}}}, "`judge` model of its own"),
        ({"use": "bm25", "sweep": {"chunks.tokens": 128}}, "needs a list"),
        ({"use": "grep"}, "listed twice"),
    ],
)
def test_a_bad_entry_is_refused(entry, message):
    with pytest.raises(TrailbenchError, match=message):
        settings = settings_of("grep", entry)
        Needs(settings.systems[-1], settings)
