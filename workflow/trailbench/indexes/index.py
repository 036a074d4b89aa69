"""The declaration that every index makes, and the opening of a corpus's indexes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Reading, Source
from trailbench.records.indexes import IndexBuild

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Index(Generic[T]):
    """How one index is built and opened, and what it depends on.

    Planning a run imports every index, so an index imports a heavy library only within `build` and `open`.
    """

    name: str
    rule: str
    """The name of its Snakemake rule."""
    build: Callable[..., IndexBuild]
    """Builds the index. It takes the `Library`, the `Models`, and the index's settings as keywords."""
    open: Callable[["OpenIndexes"], T]
    files: Callable[[CorpusFiles], list[Path]] = lambda files: []
    """Returns the files that the index writes in addition to its record, `files.index(name)`."""
    settings: Callable[[Settings], dict[str, Any]] = lambda settings: {}
    """Returns all the settings that the index depends on. A model goes under the name of its role."""
    built_from: tuple[str, ...] = ()
    """The names of the indexes that must be built first. Every index also depends on the pages."""
    per_file: Callable[[CorpusFiles, list[Source], Reading], object] | None = None
    """A first pass over the files themselves, which the workflow runs as jobs of their own."""
    environment: str | None = None
    """The environment in envs/ that the build runs in."""
    reported: bool = True
    """Whether a report gives what it took to build."""
    narrow: Callable[["OpenIndexes", "OpenIndexes"], T] | None = None
    """Opens it for only some documents. It takes the whole corpus's indexes, and then those of the part."""

    def roles(self, settings: Settings) -> dict[str, Model]:
        """Return the models that building the index uses, by role."""
        return {role: model for role, model in self.settings(settings).items() if isinstance(model, Model)}


@dataclass(frozen=True)
class OpenIndexes:
    """A corpus's indexes, each opened once."""

    library: Library
    whole: "OpenIndexes | None" = None
    """If the library has only some of the documents, the indexes of all, which these are cut from."""
    _opened: dict[str, Any] = field(default_factory=dict)
    _opening: threading.RLock = field(default_factory=threading.RLock)

    def __getitem__(self, index: Index[T]) -> T:
        with self._opening:
            if index.name not in self._opened:
                self._opened[index.name] = self._open(index)
        opened: T = self._opened[index.name]
        return opened

    def _open(self, index: Index[T]) -> T:
        if self.whole is None:
            return index.open(self)
        if index.narrow is None:
            raise TrailbenchError(f"The {index.name} index cannot keep to a list of documents, or to `where`.")
        return index.narrow(self.whole, self)
