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
    """Return the names of the built-in systems."""
    return [module.name for module in pkgutil.iter_modules(systems.__path__) if module.name not in _SHARED]


def system_module(name: str) -> str:
    """Return the dotted name of a system's module. For a user's system, also put the working folder on `sys.path`."""
    if name in system_names():
        return f"{systems.__name__}.{name}"
    is_dotted_name = all(part.isidentifier() for part in name.split("."))
    # The length is limited because the results' files are named after the system.
    if not is_dotted_name or len(name.encode()) > _LONGEST_NAME:
        raise _no_such_system(
            name, "Name one of your own as Python imports it: my_systems.mine for my_systems/mine.py."
        )
    folder = str(Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that no file there can stand in for a library
    return name


def load_system(name: str) -> System:
    """Import the named system's module, and return its `SYSTEM`."""
    module = import_module(system_module(name)) if name in system_names() else _import_user_module(name)
    system = getattr(module, "SYSTEM", None)
    if isinstance(system, System):
        return system
    file = getattr(module, "__file__", None)
    if not file:
        raise _no_such_system(name, "One of your own is a Python file that defines SYSTEM, not a folder.")
    raise TrailbenchError(f"systems: `{name}` ({file}) must set SYSTEM to a Retriever or Agent of trailbench.api.")


def load_function(name: str) -> Callable[..., Any]:
    """Import and return the user's function that is named as `module.function` or `module:function`."""
    module_name, _, function_name = name.replace(":", ".").rpartition(".")
    function = None
    if module_name:
        function = getattr(_import_user_module(module_name), function_name, None)
    if not callable(function):
        raise TrailbenchError(f"systems: `call: {name}` must name a function, as my_app.answer does in my_app.py.")
    return cast(Callable[..., Any], function)


def _import_user_module(name: str) -> ModuleType:
    """Import a module of the user's, and turn any failure into a message that says where it went wrong."""
    module = system_module(name)
    try:
        return import_module(module)
    except (Exception, SystemExit) as error:
        # What is missing is the module itself or a package above it, and not something that the module imports.
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            file = f"{name.replace('.', '/')}.py"
            advice = f"One of your own would be {file}, in the working folder or installed."
            raise _no_such_system(name, advice) from None
        cause = f"{type(error).__name__}: {error}{_failing_line(error)}"
        raise TrailbenchError(f"systems: `{name}` cannot be imported. {cause}") from error


def _failing_line(error: BaseException) -> str:
    """Name the last top-level line outside trailbench that the error passed through, or return "" if there is none."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.name == "<module>" and not Path(frame.filename).is_relative_to(LIBRARY):
            return f" ({frame.filename}, line {frame.lineno})"
    return ""


def _no_such_system(name: str, advice: str) -> TrailbenchError:
    return TrailbenchError(f"systems: there is no system named `{name}`. {suggest(name, system_names())} {advice}")
