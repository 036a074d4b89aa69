"""YAML as people write it, without the surprises."""

from pathlib import Path
from typing import Any

import yaml


def read_yaml(path: Path) -> Any:
    """A key that is given twice is a `YAMLError`, where YAML's libraries would let the last one win."""
    content = path.read_bytes()
    waiting, seen = [yaml.compose(content, yaml.SafeLoader)], set()
    while waiting:
        if id(node := waiting.pop()) not in seen and isinstance(node, yaml.CollectionNode):
            seen.add(id(node))
            waiting += _values(node) if isinstance(node, yaml.MappingNode) else node.value
    return yaml.safe_load(content)


def _values(mapping: yaml.MappingNode) -> list[yaml.Node]:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        if (name := str(key.value)) in lines and name != "<<":
            raise yaml.YAMLError(f"`{name}` is set twice, on lines {lines[name]} and {key.start_mark.line + 1}.")
        lines[name] = key.start_mark.line + 1
    return [value for _, value in mapping.value]
