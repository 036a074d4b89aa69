"""A corpus's folder: the settings that it was built with, and its indexes as they are needed."""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, Self

from msgspec.structs import replace

from trailbench.config.corpora import FolderCorpus
from trailbench.config.loading import load_settings, read_config
from trailbench.config.roles import Model, Runtime
from trailbench.config.settings import Settings
from trailbench.documents.digests import file_digests
from trailbench.documents.folder import find_documents
from trailbench.documents.library import Library
from trailbench.engine.indexes import INDEX_MODULES, build_index
from trailbench.engine.needs import Needs, check_price, runtime_for
from trailbench.engine.read_only import can_write, writable_cache
from trailbench.engine.staleness import changed_documents, stale_indexes
from trailbench.errors import Failure, TrailbenchError, is_outage
from trailbench.fingerprint import module_fingerprint
from trailbench.indexes.index import Index
from trailbench.layout import CONFIG, FILE_DIGESTS, LEDGER, CorpusFiles
from trailbench.models.environments import build_environment, environment_marker
from trailbench.models.owner import run_folder
from trailbench.ownership import check_root, claim, is_record, refuse_to_overwrite
from trailbench.records.documents import Source
from trailbench.records.stored import Stored
from trailbench.snapshots import Snapshot, last_whole_version
from trailbench.storage import locked, read_json, write_json

Config = Mapping[str, Any]


class Origin(Stored):
    """What a corpus's folder was built with: the content of `settings.json`."""

    corpus: str
    config: list[dict[str, Any]]
    """The user's own settings, as layers."""
    in_study: bool
    """Whether paths count from a study's working folder. If not, they count from the index's own."""


class Store:
    """One corpus's folder, with the settings to search it and to build what is missing."""

    def __init__(self, root: Path, origin: Origin) -> None:
        self.origin = origin
        self.files = CorpusFiles(origin.corpus, root)
        self._base = root.absolute().parents[1] if origin.in_study else root
        self.settings = self.settings_with()
        self.corpus = self.settings.corpora[origin.corpus]

    @classmethod
    def create(cls, documents: Path, root: Path, config: Config) -> Self:
        """Check that `root` can hold an index of these documents. `update` then reads them."""
        if (root / "questions.jsonl").exists() and CorpusFiles("", root).manifest.exists():
            raise TrailbenchError(f"{root} is a study's results, which only its workflow builds. Use Corpus.open.")
        if root.resolve() == documents.resolve():
            raise TrailbenchError("The index needs a folder of its own. It may lie inside that of the documents.")
        store = cls(root, Origin("corpus", [_as_study_config(documents, config)], in_study=False))
        check_root(root)
        if store.files.settings.exists() and not is_record(store.files.settings, Origin):
            refuse_to_overwrite([store.files.settings], "Move it, or give the index another `root`.")
        return store

    @classmethod
    def open(cls, root: Path, config: Config) -> Self:
        """Open a folder that was built, with these settings laid over its own."""
        files = CorpusFiles(root.absolute().name, root)
        whole = CorpusFiles(files.corpus, last_whole_version(root))
        if not whole.manifest.exists():
            raise TrailbenchError(
                f"{root} holds no index. Give the `root` of Corpus.build, or a study's results/CORPUS."
            )
        origin = read_json(whole.settings, Origin) if whole.settings.exists() else _origin_of_first_release(files)
        return cls(root, replace(origin, config=[*origin.config, dict(config)]))

    def save(self) -> None:
        """Write the settings, with the preset that was chosen, so that they hold on a machine with another card."""
        config = [*self.origin.config, {"preset": self.settings.preset}]
        write_json(self.files.settings, replace(self.origin, config=config))

    def settings_with(self, *more: Config) -> Settings:
        """Return the folder's settings with more laid over them."""
        settings = load_settings(*self.origin.config, *more)
        return settings.model_copy(update={"cache": writable_cache(self._base / settings.cache)})

    def runtime(self, settings: Settings) -> Runtime:
        """Return the runtime settings, with the ledger that belongs to this folder."""
        folder = self._base if can_write(self._base) else run_folder()
        return runtime_for(settings).model_copy(update={"ledger": str(folder / LEDGER)})

    @cached_property
    def library(self) -> Library:
        return Library(self.files)

    def pinned(self) -> Self:
        """Return this store as it reads the last whole version of the index, whatever a build does later."""
        store = copy(self)
        store.library = Library(self.files, Snapshot(self.files.root))
        return store

    def on_disk(self) -> Self:
        """Return this store as it reads the files that are there now, as a build must."""
        store = copy(self)
        opened = vars(self).get("library")
        store.library = Library(self.files).at(opened.files.variant_folders if opened else {})
        return store

    def of(self, needs: Needs) -> Self:
        """Return this store with the settings and the indexes of one system, which may be a variant."""
        store = copy(self)
        store.settings = needs.config
        store.library = self.library.at(needs.variant_folders)
        return store

    def changes(self) -> list[str]:
        """Say how the files differ from those that were read. An index that is shipped without them has no changes."""
        if not self._has_sources():
            return []
        try:
            sources = self.find()[0] if isinstance(self.corpus, FolderCorpus) else self._sources()
        except TrailbenchError as error:
            return [str(error).rstrip(".")]
        memory = self._base / FILE_DIGESTS if self.origin.in_study else self.files.root / FILE_DIGESTS.name
        hashes = file_digests((source.path for source in sources), self.corpus.max_file_mb, memory)
        return changed_documents(self.library.manifest, sources, hashes)

    def missing(self, indexes: Iterable[Index[Any]]) -> list[Index[Any]]:
        """Return the indexes that must be built before they can be used."""
        return stale_indexes(indexes, self.library, self.settings)

    def lock(self) -> AbstractContextManager[BinaryIO]:
        """Return the lock that whoever builds anything in this folder holds."""
        root = self.files.root
        if not can_write(root):
            raise TrailbenchError(f"{root} is read-only, and lacks an index. Build it with `systems=[…]` to have all.")
        return locked(root / ".lock", while_waiting=f"waiting for another build of {root} to end.")

    def require(self, indexes: list[Index[Any]]) -> None:
        """Build whichever of these indexes are missing or stale."""
        if not self.missing(indexes):
            return
        with self.lock():
            if last_whole_version(self.files.root) != self.files.root:
                raise TrailbenchError(f"The last build of {self.files.root} did not finish. Build it again.")
            self.on_disk().build_missing(indexes)

    def build_missing(self, indexes: list[Index[Any]], *, just_read: bool = False) -> None:
        """Do the same for a caller that holds the lock."""
        for index in indexes:
            if self.missing([index]):
                self.build(index, just_read=just_read)

    def prepare(self, settings: Settings, roles: Mapping[str, Model]) -> None:
        """Check that these models can be paid for, and install vLLM if one of them needs it."""
        for role, model in roles.items():
            check_price(settings, f"models.{role}", model)
            if model.backend == "vllm" and not settings.vllm.executable:
                self._require_environment("vllm")

    def build(self, index: Index[Any], *, just_read: bool = False) -> None:
        """Build one index. `just_read` says that the pages were read from the files as they are."""
        self.prepare(self.settings, index.roles(self.settings))
        if index.environment:
            self._require_environment(index.environment)
        self.claim([self.files.index(index.name), *index.files(self.library.files)])
        if index.per_file:
            self.claim([self.files.outline(""), self.files.tree("")])
            if not just_read and (not self._has_sources() or self.changes()):
                raise TrailbenchError(
                    f"The {index.name} are made from the files, which have changed or gone. Build again."
                )
            index.per_file(self.files, self._sources(), self.corpus.reading(self.settings.cache))
        code = module_fingerprint(INDEX_MODULES[index.name])
        built = build_index(index, self.library, index.settings(self.settings), self.runtime(self.settings), code)
        outages = [kind for kind in built.failures if is_outage(kind)]
        if outages:
            causes = [cause for _, cause in built.failed.values()]
            message = f"the {index.name} index could not be built ({outages[0]})."
            raise Failure(outages[0], " ".join([message, *causes[:1]]))

    def claim(self, paths: list[Path]) -> None:
        """Take these paths in an index's folder, which may also hold the user's files. A study's is wholly ours."""
        if not self.origin.in_study:
            claim(self.files.root, paths)

    def _require_environment(self, name: str) -> None:
        if not environment_marker(self.settings.cache, name).exists():
            build_environment(self.settings.cache, name)

    def find(self) -> tuple[list[Source], list[str]]:
        """Return the files that are now among the documents, and the names of those that cannot be read."""
        assert isinstance(self.corpus, FolderCorpus)
        results = self.files.root.parent if self.origin.in_study else self.files.root
        corpus = self.corpus
        metadata = corpus.metadata and self._base / corpus.metadata
        return find_documents(self._base / corpus.documents, self._base / corpus.questions, results, metadata)

    def _has_sources(self) -> bool:
        """Say whether the documents' folder is at hand. An index may be shipped without it."""
        sources = self.library.manifest.sources
        if isinstance(self.corpus, FolderCorpus):
            return bool(sources) and (self._base / self.corpus.documents).is_dir()
        return any((self._base / source.path).exists() for source in sources)

    def _sources(self) -> list[Source]:
        """Return the files that were read, at their full paths."""
        return [replace(source, path=str(self._base / source.path)) for source in self.library.manifest.sources]


def _as_study_config(documents: Path, config: Config) -> dict[str, Any]:
    """Turn the keywords of `Corpus.build` into the config of a study with one corpus."""
    corpus = {key: value for key, value in config.items() if key in FolderCorpus.model_fields}
    corpus["format"] = "folder"
    corpus["documents"] = str(documents.absolute())
    corpus["questions"] = str(Path(corpus.get("questions", os.devnull)).absolute())

    if corpus.get("metadata"):
        corpus["metadata"] = str(Path(corpus["metadata"]).expanduser().absolute())
    study = {key: value for key, value in config.items() if key not in corpus}
    study["cache"] = str(Path(study["cache"]).expanduser().absolute()) if "cache" in study else "cache"
    return {**study, "evaluate": ["corpus"], "corpora": {"corpus": corpus}}


def _origin_of_first_release(files: CorpusFiles) -> Origin:
    """Make up the settings of a study of release 0.1, which kept none with its results, from its trailbench.yaml."""
    usual_config = files.root.absolute().parents[1] / CONFIG
    known = read_config(usual_config) if usual_config.exists() else {}
    corpus = {"format": "folder", "documents": os.devnull, "questions": os.devnull}
    layers = [{"corpora": {files.corpus: corpus}}, known, {"evaluate": [files.corpus]}]
    return Origin(files.corpus, layers, in_study=True)
