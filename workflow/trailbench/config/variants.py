"""Entries of `systems` that are mappings: a system with settings of its own, a sweep of them, or the team's own."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from typing import Any

from trailbench.config.corpora import UserPath
from trailbench.config.roles import Roles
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
OWN_ROLES = ("answer", "embedding", "reranker")
_SOURCES = ("use", "answers", "call")
_KEYS = ("name", *_SOURCES, "sweep", *SECTIONS)

Entry = dict[str, Any]


class Variant(Strict):
    """An entry, resolved. A section is here whole if it differs from the study's."""

    use: str | None = None
    answers: UserPath | None = None
    call: str | None = None
    sweep: str | None = None
    """The name of the sweep that it is one of."""
    chunks: ChunkSettings | None = None
    search: SearchSettings | None = None
    reading: ReadingSettings | None = None
    agent: AgentSettings | None = None
    tree: TreeSettings | None = None
    forest: ForestSettings | None = None
    models: Roles | None = None
    prompt: str | None = None


def expand(entry: Mapping[str, Any]) -> Iterator[tuple[str, Entry, Entry]]:
    """For each system that the entry makes: its name, what it runs, and the settings to lay over the study's."""
    name = str(entry.get("name") or entry.get("use") or "")
    source = {key: entry[key] for key in _SOURCES if key in entry} or {"use": name}
    if not name or len(source) > 1:
        raise TrailbenchError("systems: an entry needs a `name`, and at most one of `use`, `answers` and `call`.")
    settings, sweep = (
        {key: value for key, value in entry.items() if key not in ("name", "sweep", *_SOURCES)},
        entry.get("sweep"),
    )
    if "use" not in source and (settings or sweep):
        raise TrailbenchError(f"systems: `{name}` is your own, and takes no settings of trailbench's.")
    if sweep is None:
        yield _checked(name, source, settings)
        return
    if not (isinstance(sweep, Mapping) and sweep and all(isinstance(each, list) and each for each in sweep.values())):
        raise TrailbenchError(
            f"systems: the `sweep` of `{name}` needs a list for each key, as in {{chunks.tokens: [128, 256]}}."
        )
    for choice in product(*(zip(values, _labels(values), strict=True) for values in sweep.values())):
        swept = deepcopy(settings)
        for key, (value, _) in zip(sweep, choice, strict=True):
            *parents, last = str(key).split(".")
            section = swept
            for parent in parents:
                section = section.setdefault(parent, {})
                if not isinstance(section, dict):
                    raise TrailbenchError(f"systems: `{name}` sweeps `{key}`, but `{parent}` has no keys.")
            section[last] = value
        yield _checked("-".join([name, *(label for _, label in choice)]), source | {"sweep": name}, swept)


def _labels(values: list[Any]) -> list[str]:
    """A value as part of a name: itself, or a model's name, or else its place in the list."""
    texts = (str(each.get("name", "")) if isinstance(each, Mapping) else str(each) for each in values)
    labels = [text.rpartition("/")[2].replace(":", "-") for text in texts]
    usable = len(set(labels)) == len(labels) and all(re.fullmatch(r"\w[\w.-]{0,39}", label) for label in labels)
    return labels if usable else [str(number) for number in range(1, len(values) + 1)]


def _checked(name: str, source: Entry, settings: Entry) -> tuple[str, Entry, Entry]:
    if not re.fullmatch(r"\w[\w.-]{0,119}", name):
        raise TrailbenchError(f"systems: `{name}` cannot name a file of results; use letters, digits, - and _.")
    for key in settings.keys() - set(SECTIONS):
        raise TrailbenchError(f"systems: `{name}` cannot have a `{key}` of its own. {suggest(str(key), _KEYS)}")
    if isinstance(roles := settings.get("models"), Mapping) and (shared := roles.keys() - set(OWN_ROLES)):
        raise TrailbenchError(
            f"systems: `{name}` cannot have a `{min(shared)}` model of its own. {suggest('', OWN_ROLES)}"
        )
    return name, source, settings
