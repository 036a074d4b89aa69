"""Finding a system by its name in the config: one of ours, or else a module of the user's."""

from collections.abc import Callable
from typing import Any, cast

from trailbench import systems
from trailbench.errors import TrailbenchError
from trailbench.plugins import Plugins
from trailbench.systems.base.system import System

_SYSTEMS = Plugins(systems, "system", shared=("agent", "base", "tools"))


def system_names() -> list[str]:
    """Return the names of the built-in systems."""
    return _SYSTEMS.names()


def system_module(name: str) -> str:
    """Return the dotted name of a system's module, and see to it that it can be imported."""
    return _SYSTEMS.module_name(name)


def load_system(name: str) -> System:
    """Import the named system's module, and return its `SYSTEM`."""
    system, file = _SYSTEMS.load(name)
    if not isinstance(system, System):
        raise TrailbenchError(f"systems: `{name}` ({file}) must set SYSTEM to a Retriever or Agent of trailbench.api.")
    return system


def load_function(name: str) -> Callable[..., Any]:
    """Import and return the user's function that is named as `module.function` or `module:function`."""
    module_name, _, function_name = name.replace(":", ".").rpartition(".")
    function = None
    if module_name:
        function = getattr(_SYSTEMS.import_users(module_name), function_name, None)
    if not callable(function):
        raise TrailbenchError(f"systems: `call: {name}` must name a function, as my_app.answer does in my_app.py.")
    return cast(Callable[..., Any], function)
