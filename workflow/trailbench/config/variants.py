"""Entries of `systems` that are mappings: a system with settings of its own, a sweep of them, or the team's own."""

import math
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from typing import Any, NamedTuple, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from trailbench.config.corpora import UserPath
from trailbench.config.roles import Roles
from trailbench.config.services import ResponsePaths, check_headers, check_request, check_url
from trailbench.config.strict import Strict, suggest
from trailbench.config.systems import (
    AgentSettings,
    ChunkSettings,
    ForestSettings,
    ReadingSettings,
    SearchSettings,
    TreeSettings,
)
from trailbench.errors import TrailbenchError

SECTIONS = ("chunks", "search", "reading", "agent", "tree", "forest", "models", "prompt")
MOST_VARIANTS = 1000
OWN_ROLES = ("answer", "embedding", "reranker")
_SOURCES = ("use", "answers", "call", "url")
LIMITS = ("concurrency", "timeout", "retries")
"""The keys of a live system that have no bearing on what it says."""
# The further keys that an entry with each source may have.
_OPTIONS = {"call": LIMITS, "url": ("request", "response", "headers", "api_key_env", *LIMITS)}
_KEYS = ("name", *_SOURCES, "sweep", *SECTIONS)


class ExpandedEntry(NamedTuple):
    """One of the systems that an entry of `systems` stands for, before its settings are validated."""

    name: str
    source: dict[str, Any]
    """What the system runs (`use`, `answers`, `call` or `url`), how, and the `sweep` that it belongs to, if any."""
    overrides: dict[str, Any]
    """The settings to lay over the study's."""


class Variant(Strict):
    """A validated entry of `systems`. It holds, whole, each section that differs from the study's."""

    use: str | None = None
    answers: UserPath | None = None
    call: str | None = None
    url: str | None = None
    request: dict[str, Any] | None = None
    response: ResponsePaths | None = None
    headers: dict[str, str] | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^([A-Z_][A-Z0-9_]*|[a-z_]+)$")
    concurrency: PositiveInt | None = None
    timeout: PositiveFloat | None = None
    retries: NonNegativeInt | None = None
    sweep: str | None = None
    """The name of the sweep that this variant belongs to."""
    chunks: ChunkSettings | None = None
    search: SearchSettings | None = None
    reading: ReadingSettings | None = None
    agent: AgentSettings | None = None
    tree: TreeSettings | None = None
    forest: ForestSettings | None = None
    models: Roles | None = None
    prompt: str | None = None

    @model_validator(mode="after")
    def _check_service(self) -> Self:
        if self.url is not None:
            check_url(self.url)
        if self.request is not None:
            check_request(self.request)
        check_headers(self.headers or {})
        return self


def expand(entry: Mapping[str, Any]) -> Iterator[ExpandedEntry]:
    """Yield the systems that an entry stands for: one, or one for each combination of the values that it sweeps."""
    name = str(entry.get("name") or entry.get("use") or "")
    source = {key: entry[key] for key in _SOURCES if key in entry}
    if not source:
        source = {"use": name}
    if not name or len(source) > 1:
        raise TrailbenchError(
            "systems: an entry needs a `name`, and at most one of `use`, `answers`, `call` and `url`."
        )
    options = _OPTIONS.get(next(iter(source)), ())
    source |= {key: entry[key] for key in options if key in entry}
    overrides = {key: value for key, value in entry.items() if key not in ("name", "sweep", *source)}
    sweep = entry.get("sweep")
    if "use" not in source and (overrides or sweep):
        key = next(iter(overrides), "sweep")
        advice = f" It has `{key}`. {suggest(str(key), options)}" if options else ""
        raise TrailbenchError(f"systems: `{name}` is your own, and takes no settings of trailbench's.{advice}")
    if sweep is None:
        yield _checked(name, source, overrides)
    else:
        yield from _expand_sweep(name, source, overrides, sweep)


def _expand_sweep(name: str, source: dict[str, Any], overrides: dict[str, Any], sweep: Any) -> Iterator[ExpandedEntry]:
    """Yield a system for each combination of a sweep's values, named after those values."""
    if not _is_valid_sweep(sweep):
        raise TrailbenchError(
            f"systems: the `sweep` of `{name}` needs a list for each key, as in {{chunks.tokens: [128, 256]}}."
        )
    count = math.prod(map(len, sweep.values()))
    if count > MOST_VARIANTS:
        raise TrailbenchError(
            f"systems: the `sweep` of `{name}` has {count:,} variants, and the most is {MOST_VARIANTS}."
        )
    labelled_values = [zip(values, _labels(values), strict=True) for values in sweep.values()]
    for combination in product(*labelled_values):
        swept = deepcopy(overrides)
        name_parts = [name]
        for key, (value, label) in zip(sweep, combination, strict=True):
            _set_dotted_key(swept, str(key), value, name)
            name_parts.append(label)
        yield _checked("-".join(name_parts), source | {"sweep": name}, swept)


def _is_valid_sweep(sweep: Any) -> bool:
    """Say whether a sweep has at least one key, and a list of at least one value for each."""
    if not isinstance(sweep, Mapping) or not sweep:
        return False
    return all(isinstance(values, list) and values for values in sweep.values())


def _set_dotted_key(overrides: dict[str, Any], key: str, value: Any, sweep_name: str) -> None:
    """Set a key such as `chunks.tokens`, and add the sections above it that are missing."""
    *parents, last = key.split(".")
    section = overrides
    for parent in parents:
        section = section.setdefault(parent, {})
        if not isinstance(section, dict):
            raise TrailbenchError(f"systems: `{sweep_name}` sweeps `{key}`, but `{parent}` has no keys.")
    section[last] = value


def _labels(values: list[Any]) -> list[str]:
    """Return a label for each swept value, to go in a system's name.

    A label is the value itself, or a model's name. If any is repeated or unfit for a file name, all are numbered.
    """
    labels = []
    for value in values:
        text = str(value.get("name", "")) if isinstance(value, Mapping) else str(value)
        last_part = text.rpartition("/")[2]
        labels.append(last_part.replace(":", "-"))
    are_distinct = len(set(labels)) == len(labels)
    if are_distinct and all(re.fullmatch(r"\w[\w.-]{0,39}", label) for label in labels):
        return labels
    return [str(number) for number in range(1, len(values) + 1)]


def _checked(name: str, source: dict[str, Any], overrides: dict[str, Any]) -> ExpandedEntry:
    """Return the entry, if its name can name a file and it overrides only what a variant may."""
    if not re.fullmatch(r"\w[\w.-]{0,119}", name):
        raise TrailbenchError(f"systems: `{name}` cannot name a file of results; use letters, digits, - and _.")
    refused_keys = overrides.keys() - set(SECTIONS)
    if refused_keys:
        key = min(refused_keys, key=str)
        raise TrailbenchError(f"systems: `{name}` cannot have a `{key}` of its own. {suggest(str(key), _KEYS)}")
    roles = overrides.get("models")
    if isinstance(roles, Mapping):
        refused_roles = roles.keys() - set(OWN_ROLES)
        if refused_roles:
            raise TrailbenchError(
                f"systems: `{name}` cannot have a `{min(refused_roles)}` model of its own. {suggest('', OWN_ROLES)}"
            )
    return ExpandedEntry(name, source, overrides)
