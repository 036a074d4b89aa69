"""The YAML files that the corpus is made from, and the filling of their templates."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random
from string import Formatter
from typing import Any

import yaml

_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@cache
def load(path: Path) -> Mapping[str, Any]:
    content: Mapping[str, Any] = yaml.safe_load(path.read_text(encoding="utf-8"))
    return content


def choose_wording(template: str, rng: Random) -> str:
    """Replace each `[a|b]` with one of its alternatives."""
    return _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), template)


def fill(template: str, values: Mapping[str, str | int]) -> str:
    """Replace each `{name}`. Integers get thousands separators, so pass a year as a string."""
    return template.format_map({name: _printed(values[name]) for name in slots(template)})


def slots(template: str) -> tuple[str, ...]:
    return tuple(name for _, name, _, _ in Formatter().parse(template) if name)


def _printed(value: str | int) -> str:
    return f"{value:,}" if isinstance(value, int) else value
