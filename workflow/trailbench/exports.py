"""A package's public face, without the cost of importing all of it.

Its `__init__` lists the names in `__all__`, and imports them under `if TYPE_CHECKING`. Each is loaded when first used.
"""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path


def lazy_exports(package: str) -> Callable[[str], object]:
    def load(name: str) -> object:
        module = sys.modules[package]
        for node in ast.walk(ast.parse(Path(str(module.__file__)).read_bytes())) if name in module.__all__ else ():
            if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
                return getattr(import_module(str(node.module)), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return load
