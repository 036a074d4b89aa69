"""Finding a system by its name in the config."""

import pkgutil
from importlib import import_module

from trailbench import systems
from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.systems.kit.system import System


def system_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(systems.__path__) if not module.ispkg]


def system_module(name: str) -> str:
    if name not in system_names():
        raise TrailbenchError(f"systems: there is no system named `{name}`. {suggest(name, system_names())}")
    return f"{systems.__name__}.{name}"


def load_system(name: str) -> System:
    system: System = import_module(system_module(name)).SYSTEM
    return system
