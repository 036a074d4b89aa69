"""From layers of YAML to validated settings: base, preset, config/config.yaml, then the user's own."""

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from trailbench.config.criteria import REPRODUCTION, has_own_criteria
from trailbench.config.settings import Settings
from trailbench.config.strict import problems, suggest
from trailbench.config.variants import SECTIONS, Variant, expand
from trailbench.config.yaml_files import read_yaml
from trailbench.errors import TrailbenchError
from trailbench.hardware import cuda_card
from trailbench.resources import PROJECT

PRESETS = ("auto", "cpu", "gpu", "api")
GPU_PRESET_MIB = 11 * 1024
# Three of the generated notes fit in this, and a first run ends within ten minutes.
FIRST_RUN_TOKENS = 500


def load_settings(*overrides: Mapping[str, Any]) -> Settings:
    """Return the settings of a run. Later overrides win."""
    layers = [read_config(PROJECT / "config" / "config.yaml"), *overrides]
    reader_suffices = not _needs_chat_model(layers)
    entries = _last(layers, "systems")
    if not (isinstance(entries, list) and any(isinstance(entry, Mapping) for entry in entries)):
        return _load(layers, reader_suffices)
    made = [each for entry in entries for each in (expand(entry) if isinstance(entry, Mapping) else [(entry, {}, {})])]
    layers.append({"systems": [name for name, _, _ in made]})
    study, variants = _load(layers, reader_suffices), {}
    for name, source, own in (each for each in made if each[1]):
        try:
            resolved = _load([*layers, own], reader_suffices) if own else study
            differing = {key: value for key in SECTIONS if (value := getattr(resolved, key)) != getattr(study, key)}
            variants[name] = Variant(**source, **differing)
        except ValidationError as error:
            raise TrailbenchError(f"systems: `{name}`: {'; '.join(problems(error))}") from None
        except TrailbenchError as error:
            raise TrailbenchError(f"systems: `{name}`: {error}") from None
    return study.model_copy(update={"variants": variants})


def _load(layers: list[Mapping[str, Any]], reader_suffices: bool) -> Settings:
    """Choose the presets that suit these layers, and lay the layers over them."""
    preset = _choose_preset(str(_last(layers, "preset", "auto")))
    presets = [_preset("base"), _preset(preset)]
    if preset == "cpu" and not reader_suffices:
        presets.append({"models": {"answer": _preset("base")["models"]["answer"]}})
    settings = _validate(preset, presets, layers)

    if settings.models.answer.name == tiny_model() and not settings.models.answer.is_reader:
        presets.append(_preset("tiny-model"))
    elif preset == "cpu" and not _counts_builtin_questions(layers):
        presets.append(_preset("first-run"))
    if settings.models.answer.is_reader:
        presets.append(_preset("reader"))
        if settings.evaluate == ["builtin"]:
            presets.append({"reading": {"tokens": FIRST_RUN_TOKENS}})
        if settings.models.judge.name == tiny_model() and not any("judge" in _roles(layer) for layer in layers):
            presets.append(_preset("no-judge"))
    if any(settings.corpora[name].language != "english" for name in settings.evaluate):
        multilingual = _preset("multilingual")
        if preset == "gpu" or any("embedding" in _roles(layer) for layer in layers):
            del multilingual["models"]["embedding"], multilingual["chunks"]
        presets.append(multilingual)
    return _validate(preset, presets, layers)


def _last(layers: list[Mapping[str, Any]], key: str, default: Any = None) -> Any:
    """Return the value that the last layer to set this key gives it."""
    return next((layer[key] for layer in reversed(layers) if key in layer), default)


def _needs_chat_model(layers: list[Mapping[str, Any]]) -> bool:
    """Say whether the config asks for what a reader cannot do. It is not yet validated, so it may have any shape."""
    one_call = _preset("reader")["systems"]
    entries = _last(layers, "systems")
    for entry in entries if isinstance(entries, list) else []:
        if not isinstance(entry, Mapping):
            entry = {"use": entry}
        if "answers" in entry or "call" in entry:
            continue
        if entry.get("use", entry.get("name")) not in one_call or "prompt" in entry:
            return True
    for corpus in _corpora(layers, _last(layers, "evaluate", [])):
        if corpus.get("questions") == "synthesize" or corpus.get("top_up"):
            return True
    return bool(_last(layers, "prompt") or _last(layers, "synthesis"))


def _counts_builtin_questions(layers: list[Mapping[str, Any]]) -> bool:
    """Say whether the config chooses which of the generated corpus's longer questions to ask."""
    return any(corpus.keys() & {"questions", "multihop"} for corpus in _corpora(layers, ["builtin"]))


def _corpora(layers: list[Mapping[str, Any]], names: Any) -> Iterator[Mapping[str, Any]]:
    """Yield all that the layers say of the corpora with these names."""
    for layer in layers:
        corpora = layer.get("corpora")
        if isinstance(corpora, Mapping) and isinstance(names, list):
            yield from (each for name, each in corpora.items() if name in names and isinstance(each, Mapping))


@cache
def tiny_model() -> str:
    """The chat model that runs anywhere, and is too small to rank or to judge."""
    return str(_preset("base")["models"]["answer"]["name"])


def _preset(name: str) -> dict[str, Any]:
    return read_config(PROJECT / "config" / "presets" / f"{name}.yaml")


def _validate(preset: str, presets: list[dict[str, Any]], layers: list[Mapping[str, Any]]) -> Settings:
    merged: dict[str, Any] = reduce(_lay_over, (*presets, *layers), {})
    if "experiments" not in (named := {key for layer in layers for key in layer}) and named & {"evaluate", "systems"}:
        merged["experiments"] = []  # a preset's experiments go with its own corpora and systems
    if not named & {"criteria", "evaluate", "systems"} and not has_own_criteria():
        merged["criteria"] = REPRODUCTION
    if isinstance(search := merged.get("search"), Mapping) and isinstance(
        reading := merged.get("reading") or {}, Mapping
    ):
        merged["reading"] = {"passages": search.get("top_k"), **reading}
    if "sample" not in named and any("answer" in _roles(layer) for layer in layers):
        merged["sample"] = None  # and its sample with the speed of its own model
    try:
        return Settings.model_validate({**_with_corpus_defaults(merged), "preset": preset})
    except ValidationError as error:
        raise TrailbenchError("\n  ".join(["The config is not valid.", *problems(error)])) from None


def _roles(layer: Mapping[str, Any]) -> Mapping[str, Any]:
    return roles if isinstance(roles := layer.get("models"), Mapping) else {}


def read_config(path: Path) -> dict[str, Any]:
    try:
        content = read_yaml(path)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise TrailbenchError(f"The config {path} cannot be read: {error}") from error
    if not isinstance(content, dict | None):
        raise TrailbenchError(f"The config {path} must hold `key: value` lines.")
    return content or {}


def _with_corpus_defaults(config: dict[str, Any]) -> dict[str, Any]:
    """`language` and `text` may be given for all corpora at once, and `text: both` makes two corpora of one."""
    shared, evaluate = {key: config.pop(key) for key in ("language", "text") if key in config}, config.get("evaluate")
    if not (isinstance(config["corpora"], dict) and isinstance(evaluate, list)):
        return config
    corpora, evaluate = dict(config["corpora"]), list(evaluate)
    for name, corpus in config["corpora"].items():
        if isinstance(corpus, dict) and name in evaluate:
            corpora[name] = corpus = shared | corpus
            if corpus.get("text") == "both":
                if (
                    (twin := f"{name}-structured") in corpora
                    or corpus.get("questions") == "synthesize"
                    or corpus.get("top_up")
                ):
                    raise TrailbenchError(
                        f"corpora.{name}: `text: both` needs a question file, no `top_up`, and the name {twin} free."
                    )
                corpora |= {name: corpus | {"text": "plain"}, twin: corpus | {"text": "structured"}}
                evaluate.insert(evaluate.index(name) + 1, twin)
    return config | {"corpora": corpora, "evaluate": evaluate}


def _choose_preset(asked: str) -> str:
    if asked not in PRESETS:
        raise TrailbenchError(f"The config is not valid. preset: there is no `{asked}`. {suggest(asked, PRESETS)}")
    if asked != "auto":
        return asked
    card = cuda_card()
    return "gpu" if card and card.total_mib >= GPU_PRESET_MIB else "cpu"


def _lay_over(below: Mapping[str, Any], above: Mapping[str, Any], parent: str = "") -> dict[str, Any]:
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
    """A role is replaced whole, or one model would run with another's revision. So is a corpus of a new format."""
    return parent == "models" or (parent == "corpora" and new.get("format", old.get("format")) != old.get("format"))
