"""Finding a system by its name in the config: one of ours, or else a module of the user's."""

import pkgutil
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from trailbench import systems
from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.resources import LIBRARY
from trailbench.systems.base.system import System

_LONGEST_NAME = 120
_SHARED = ("agent", "base", "tools")


def system_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(systems.__path__) if module.name not in _SHARED]


def system_module(name: str) -> str:
    """The module's dotted name. It can be imported once this has been called."""
    if name in system_names():
        return f"{systems.__name__}.{name}"
    # The name is also that of its results' files.
    if not all(part.isidentifier() for part in name.split(".")) or len(name.encode()) > _LONGEST_NAME:
        raise _no_such(name, "Name one of your own as Python imports it: my_systems.mine for my_systems/mine.py.")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)  # last, so that no file there can stand in for a library
    return name


def load_system(name: str) -> System:
    module = import_module(system_module(name)) if name in system_names() else _import_users(name)
    system = getattr(module, "SYSTEM", None)
    if not isinstance(system, System):
        if not (file := getattr(module, "__file__", None)):
            raise _no_such(name, "One of your own is a Python file that defines SYSTEM, not a folder.")
        raise TrailbenchError(f"systems: `{name}` ({file}) must set SYSTEM to a Retriever or Agent of trailbench.api.")
    return system


def load_function(name: str) -> Callable[..., Any]:
    """From `module.function`, or `module:function`."""
    module, _, function = name.replace(":", ".").rpartition(".")
    if not (module and callable(found := getattr(_import_users(module), function, None))):
        raise TrailbenchError(f"systems: `call: {name}` must name a function, as my_app.answer does in my_app.py.")
    return cast(Callable[..., Any], found)


def _import_users(name: str) -> ModuleType:
    module = system_module(name)
    try:
        return import_module(module)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            file = f"{name.replace('.', '/')}.py"
            raise _no_such(name, f"One of your own would be {file}, in the working folder or installed.") from None
        frames = [
            f" ({frame.filename}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.name == "<module>" and not Path(frame.filename).is_relative_to(LIBRARY)
        ]
        cause = f"{type(error).__name__}: {error}{frames[-1] if frames else ''}"
        raise TrailbenchError(f"systems: `{name}` cannot be imported. {cause}") from error


def _no_such(name: str, advice: str) -> TrailbenchError:
    return TrailbenchError(f"systems: there is no system named `{name}`. {suggest(name, system_names())} {advice}")
