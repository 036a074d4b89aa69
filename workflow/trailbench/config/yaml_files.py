"""Reading YAML files, with a check for keys that are given twice."""

from pathlib import Path
from typing import Any

import yaml


def read_yaml(path: Path) -> Any:
    """Read a YAML file. A key that is given twice raises `YAMLError`, where PyYAML would let the last one win."""
    content = path.read_bytes()
    waiting = [yaml.compose(content, yaml.SafeLoader)]
    visited = set()  # an alias can lead back to a node
    while waiting:
        node = waiting.pop()
        if id(node) in visited:
            continue
        visited.add(id(node))
        if isinstance(node, yaml.MappingNode):
            _refuse_repeated_keys(node)
            waiting += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
    return yaml.safe_load(content)


def _refuse_repeated_keys(mapping: yaml.MappingNode) -> None:
    line_of_key: dict[str, int] = {}
    for key, _ in mapping.value:
        name = str(key.value)
        line = key.start_mark.line + 1
        if name in line_of_key and name != "<<":  # YAML's merge key may be repeated
            raise yaml.YAMLError(f"`{name}` is set twice, on lines {line_of_key[name]} and {line}.")
        line_of_key[name] = line
