"""The YAML files that the corpus is made from, the filling of their templates, and taking templates in turn."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import zip_longest
from pathlib import Path
from random import Random
from string import Formatter
from typing import Any, TypeVar

import yaml

Item = TypeVar("Item")

# A choice of wording, such as [rose|grew].
_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@cache
def load(path: Path) -> Mapping[str, Any]:
    """Read a YAML file, once only."""
    content: Mapping[str, Any] = yaml.safe_load(path.read_text(encoding="utf-8"))
    return content


def choose_wording(template: str, rng: Random) -> str:
    """Replace each `[a|b]` with one of its alternatives."""
    return _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), template)


def fill(template: str, values: Mapping[str, str | int]) -> str:
    """Replace each `{name}`. Integers get thousands separators, so pass a year as a string."""
    return template.format_map({name: printed(values[name]) for name in slots(template)})


def slots(template: str) -> tuple[str, ...]:
    """Return the name in each `{name}` of a template."""
    return tuple(name for _, name, _, _ in Formatter().parse(template) if name)


def printed(value: str | int) -> str:
    """Return a value as a page prints it, which for an integer is with thousands separators."""
    return f"{value:,}" if isinstance(value, int) else value


def in_rotation(groups: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """Yield the first item of each group, then the second of each, and so on until all have run out."""
    for one_of_each in zip_longest(*groups):
        yield from (item for item in one_of_each if item is not None)
