"""Finding a system or a scorer by its name in the config: a file of ours, or else a module of the user's."""

import pkgutil
import sys
import traceback
from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.resources import LIBRARY

# The name is also that of its results' files.
_LONGEST_NAME = 120


@dataclass(frozen=True)
class Plugins:
    """The files of one package, each of which defines one thing of a kind, and the user's modules that do the same."""

    package: ModuleType
    kind: str
    """`system` or `scorer`. Its plural is the config's key, and in capitals it is what a module must define."""
    shared: Collection[str] = ()
    """The package's modules that are no plug-ins."""

    def names(self) -> list[str]:
        """Return the names of trailbench's own."""
        modules = pkgutil.iter_modules(self.package.__path__)
        return [module.name for module in modules if module.name not in self.shared]

    def module_name(self, name: str) -> str:
        """Return the dotted name of the module, and see to it that it can be imported."""
        if name in self.names():
            return f"{self.package.__name__}.{name}"
        is_dotted_name = all(part.isidentifier() for part in name.split("."))
        if not is_dotted_name or len(name.encode()) > _LONGEST_NAME:
            folder = f"my_{self.kind}s"
            raise self._no_such(name, f"Name one of your own as Python imports it: {folder}.mine for {folder}/mine.py.")
        working_folder = str(Path.cwd())
        if working_folder not in sys.path:
            sys.path.append(working_folder)  # last, so that no file there can stand in for a library
        return name

    def load(self, name: str) -> tuple[object, str]:
        """Return what the module defines, or None if it defines nothing, and the module's file."""
        module = import_module(self.module_name(name)) if name in self.names() else self.import_users(name)
        file = getattr(module, "__file__", None)
        if not file:
            raise self._no_such(
                name, f"One of your own is a Python file that defines {self.kind.upper()}, not a folder."
            )
        return getattr(module, self.kind.upper(), None), file

    def import_users(self, name: str) -> ModuleType:
        """Import a module of the user's. If that fails, the error names the cause and the user's line."""
        module_name = self.module_name(name)
        try:
            return import_module(module_name)
        except (Exception, SystemExit) as error:
            is_absent = isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}.")
            if is_absent:
                file = f"{name.replace('.', '/')}.py"
                advice = f"One of your own would be {file}, in the working folder or installed."
                raise self._no_such(name, advice) from None
            cause = f"{type(error).__name__}: {error}{_users_line(error)}"
            raise TrailbenchError(f"{self.kind}s: `{name}` cannot be imported. {cause}") from error

    def _no_such(self, name: str, advice: str) -> TrailbenchError:
        nearest = suggest(name, self.names())
        return TrailbenchError(f"{self.kind}s: there is no {self.kind} named `{name}`. {nearest} {advice}")


def _users_line(error: BaseException) -> str:
    """Return the last line of the user's modules that was running when an import failed, in brackets."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.name == "<module>" and not Path(frame.filename).is_relative_to(LIBRARY):
            return f" ({frame.filename}, line {frame.lineno})"
    return ""
