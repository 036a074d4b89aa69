"""Merging layers of YAML into validated settings: base, preset, config/config.yaml, then the user's own."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from trailbench.config.criteria import REPRODUCTION, has_own_criteria
from trailbench.config.settings import Settings
from trailbench.config.strict import problems, suggest
from trailbench.config.variants import SECTIONS, ExpandedEntry, Variant, expand
from trailbench.config.yaml_files import read_yaml
from trailbench.errors import TrailbenchError
from trailbench.hardware import cuda_card
from trailbench.resources import PROJECT

PRESETS = ("auto", "cpu", "gpu", "api")
GPU_PRESET_MIB = 11 * 1024
# Three of the generated notes fit in this, and a first run ends within ten minutes.
FIRST_RUN_TOKENS = 500
# A variant's sections are resolved without the list of all the others, which may be long.
_ONE_SYSTEM = {"systems": ["bm25"], "baseline": None}


def load_settings(*overrides: Mapping[str, Any]) -> Settings:
    """Return the settings of a run. Later overrides win."""
    layers = [read_config(PROJECT / "config" / "config.yaml"), *overrides]
    reader_suffices = not _needs_chat_model(layers)
    entries = _last(layers, "systems")
    has_variants = isinstance(entries, list) and any(isinstance(entry, Mapping) for entry in entries)
    if not has_variants:
        return _load(layers, reader_suffices)

    names = []
    expanded: list[ExpandedEntry] = []
    for entry in entries:
        if isinstance(entry, Mapping):
            systems = list(expand(entry))
            expanded += systems
            names += [system.name for system in systems]
        else:
            names.append(entry)
    layers.append({"systems": names})
    study = _load(layers, reader_suffices)
    variants = {entry.name: _resolve_variant(entry, study, layers, reader_suffices) for entry in expanded}
    return study.model_copy(update={"variants": variants})


def _resolve_variant(
    entry: ExpandedEntry, study: Settings, layers: list[Mapping[str, Any]], reader_suffices: bool
) -> Variant:
    """Lay an entry's overrides over the study's layers, and keep the sections that then differ from the study's."""
    try:
        resolved = _load([*layers, _ONE_SYSTEM, entry.overrides], reader_suffices) if entry.overrides else study
        differing = {key: getattr(resolved, key) for key in SECTIONS if getattr(resolved, key) != getattr(study, key)}
        return Variant(**entry.source, **differing)
    except ValidationError as error:
        raise TrailbenchError(f"systems: `{entry.name}`: {'; '.join(problems(error))}") from None
    except TrailbenchError as error:
        raise TrailbenchError(f"systems: `{entry.name}`: {error}") from None


def _load(layers: list[Mapping[str, Any]], reader_suffices: bool) -> Settings:
    """Choose the presets that suit these layers, and lay the layers over them."""
    preset = _choose_preset(str(_last(layers, "preset", "auto")))
    presets = [_preset("base"), _preset(preset)]
    if preset == "cpu" and not reader_suffices:
        presets.append({"models": {"answer": _preset("base")["models"]["answer"]}})
    # Which further presets apply depends on the models and corpora that are chosen so far.
    settings = _validate(preset, presets, layers)

    if settings.models.answer.name == tiny_model() and not settings.models.answer.is_reader:
        presets.append(_preset("tiny-model"))
    elif preset == "cpu" and not _counts_builtin_questions(layers):
        presets.append(_preset("first-run"))
    if settings.models.answer.is_reader:
        presets.append(_preset("reader"))
        if settings.evaluate == ["builtin"]:
            presets.append({"reading": {"tokens": FIRST_RUN_TOKENS}})
        if settings.models.judge.name == tiny_model() and not _sets_role(layers, "judge"):
            presets.append(_preset("no-judge"))
    if any(settings.corpora[name].language != "english" for name in settings.evaluate):
        multilingual = _preset("multilingual")
        if preset == "gpu" or _sets_role(layers, "embedding"):
            del multilingual["models"]["embedding"], multilingual["chunks"]
        presets.append(multilingual)
    return _validate(preset, presets, layers)


def _last(layers: list[Mapping[str, Any]], key: str, default: Any = None) -> Any:
    """Return the value that the last layer to set this key gives it."""
    for layer in reversed(layers):
        if key in layer:
            return layer[key]
    return default


def _needs_chat_model(layers: list[Mapping[str, Any]]) -> bool:
    """Say whether the config asks for what a reader cannot do. The layers are unvalidated, and may have any shape."""
    reader_systems = _preset("reader")["systems"]
    entries = _last(layers, "systems")
    if isinstance(entries, list) and any(_system_needs_chat_model(entry, reader_systems) for entry in entries):
        return True
    evaluated = _corpora(layers, _last(layers, "evaluate", []))
    if any(_asks_for_synthesis(corpus) for corpus in evaluated):
        return True
    return bool(_last(layers, "prompt") or _last(layers, "synthesis"))


def _system_needs_chat_model(entry: Any, reader_systems: list[str]) -> bool:
    """Say whether an entry of `systems` is more than a reader can run. A team's own system needs no model of ours."""
    if not isinstance(entry, Mapping):
        return entry not in reader_systems
    if entry.keys() & {"answers", "call", "url"}:
        return False
    system = entry.get("use", entry.get("name"))
    return system not in reader_systems or "prompt" in entry


def _asks_for_synthesis(corpus: Mapping[str, Any]) -> bool:
    return corpus.get("questions") == "synthesize" or bool(corpus.get("top_up"))


def _counts_builtin_questions(layers: list[Mapping[str, Any]]) -> bool:
    """Say whether the config chooses which of the generated corpus's longer questions to ask."""
    return any(corpus.keys() & {"questions", "multihop"} for corpus in _corpora(layers, ["builtin"]))


def _corpora(layers: list[Mapping[str, Any]], names: Any) -> Iterator[Mapping[str, Any]]:
    """Yield each layer's settings for the corpora with these names."""
    if not isinstance(names, list):
        return
    for layer in layers:
        corpora = layer.get("corpora")
        if not isinstance(corpora, Mapping):
            continue
        for name, corpus in corpora.items():
            if name in names and isinstance(corpus, Mapping):
                yield corpus


@cache
def tiny_model() -> str:
    """Return the name of the chat model that runs anywhere, and is too small to rank or to judge."""
    return str(_preset("base")["models"]["answer"]["name"])


def _preset(name: str) -> dict[str, Any]:
    """Read the preset with this name."""
    return deepcopy(_read_preset(name))


@cache
def _read_preset(name: str) -> dict[str, Any]:
    return read_config(PROJECT / "config" / "presets" / f"{name}.yaml")


def _validate(preset: str, presets: list[dict[str, Any]], layers: list[Mapping[str, Any]]) -> Settings:
    """Lay the layers over the presets, fill in the defaults that depend on other keys, and validate the result."""
    merged: dict[str, Any] = {}
    for layer in (*presets, *layers):
        merged = _lay_over(merged, layer)

    given_keys = {key for layer in layers for key in layer}
    chooses_study = "evaluate" in given_keys or "systems" in given_keys
    if chooses_study and "experiments" not in given_keys:
        merged["experiments"] = []  # a preset's experiments go with its own corpora and systems
    if not chooses_study and "criteria" not in given_keys and not has_own_criteria():
        merged["criteria"] = REPRODUCTION
    search = merged.get("search")
    reading = merged.get("reading") or {}
    if isinstance(search, Mapping) and isinstance(reading, Mapping):
        merged["reading"] = {"passages": search.get("top_k"), **reading}
    if "sample" not in given_keys and _sets_role(layers, "answer"):
        merged["sample"] = None  # a preset's sample goes with the speed of its own model

    try:
        return Settings.model_validate({**_with_corpus_defaults(merged), "preset": preset})
    except ValidationError as error:
        raise TrailbenchError("\n  ".join(["The config is not valid.", *problems(error)])) from None


def _sets_role(layers: list[Mapping[str, Any]], role: str) -> bool:
    """Say whether any layer chooses the model for this role."""
    for layer in layers:
        roles = layer.get("models")
        if isinstance(roles, Mapping) and role in roles:
            return True
    return False


def read_config(path: Path) -> dict[str, Any]:
    """Read one config file, without validating its keys. An empty file gives an empty mapping."""
    try:
        content = read_yaml(path)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise TrailbenchError(f"The config {path} cannot be read: {error}") from error
    if not isinstance(content, dict | None):
        raise TrailbenchError(f"The config {path} must hold `key: value` lines.")
    return content or {}


def _with_corpus_defaults(config: dict[str, Any]) -> dict[str, Any]:
    """Move a top-level `language` and `text` into each evaluated corpus, and make two corpora of `text: both`."""
    defaults = {key: config.pop(key) for key in ("language", "text") if key in config}
    if not isinstance(config["corpora"], dict) or not isinstance(config.get("evaluate"), list):
        return config
    corpora = dict(config["corpora"])
    evaluate = list(config["evaluate"])
    for name, given in config["corpora"].items():
        if not isinstance(given, dict) or name not in evaluate:
            continue
        corpus = defaults | given
        if corpus.get("text") != "both":
            corpora[name] = corpus
            continue
        structured_name = f"{name}-structured"
        if structured_name in corpora or _asks_for_synthesis(corpus):
            raise TrailbenchError(
                f"corpora.{name}: `text: both` needs a question file, no `top_up`, and the name {structured_name} free."
            )
        corpora[name] = corpus | {"text": "plain"}
        corpora[structured_name] = corpus | {"text": "structured"}
        evaluate.insert(evaluate.index(name) + 1, structured_name)
    return config | {"corpora": corpora, "evaluate": evaluate}


def _choose_preset(asked: str) -> str:
    """Check a preset's name, and resolve `auto` to `gpu` or `cpu` by the size of this machine's card."""
    if asked not in PRESETS:
        raise TrailbenchError(f"The config is not valid. preset: there is no `{asked}`. {suggest(asked, PRESETS)}")
    if asked != "auto":
        return asked
    card = cuda_card()
    return "gpu" if card and card.total_mib >= GPU_PRESET_MIB else "cpu"


def _lay_over(below: Mapping[str, Any], above: Mapping[str, Any], parent: str = "") -> dict[str, Any]:
    """Merge two mappings recursively, with `above` winning. `parent` is the key under which both sit."""
    merged = dict(below)
    for key, value in above.items():
        old = merged.get(key)
        if isinstance(old, dict) and value is None:
            continue  # a heading whose lines are all commented out
        if isinstance(old, dict) and isinstance(value, Mapping) and not _replaces(parent, old, value):
            merged[key] = _lay_over(old, value, key)
        else:
            merged[key] = value
    return merged


def _replaces(parent: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Say whether `new` replaces `old` whole, where other mappings would be merged."""
    if parent == "models":
        return True  # or one model would run with another's revision
    changes_format = "format" in new and new["format"] != old.get("format")
    return parent == "corpora" and changes_format
