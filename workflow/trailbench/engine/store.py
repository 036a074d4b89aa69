"""A corpus's folder: the settings that it was built with, its pages, and its indexes as they are needed."""

import os
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from trailbench.config.corpora import FolderCorpus
from trailbench.config.loading import load_settings, read_config
from trailbench.config.roles import Model, Runtime
from trailbench.config.settings import Settings
from trailbench.documents.changes import changed_documents
from trailbench.documents.digests import file_digests
from trailbench.documents.folder import find_documents
from trailbench.documents.incremental import PerFile, on_all_cores
from trailbench.documents.library import Library, build_manifest
from trailbench.engine.indexes import INDEX_MODULES, build_index, index_named, is_current, record_of
from trailbench.engine.needs import Needs, check_price, runtime_for
from trailbench.errors import Failure, TrailbenchError, is_outage
from trailbench.fingerprint import module_fingerprint
from trailbench.indexes.index import Index
from trailbench.layout import CONFIG, FILE_DIGESTS, LEDGER, CorpusFiles
from trailbench.models.environments import build_environment, environment_marker
from trailbench.ownership import check_root, claim, is_record, refuse_to_overwrite
from trailbench.records.documents import Source
from trailbench.records.stored import Stored
from trailbench.storage import locked, read_json, write_json

Config = Mapping[str, Any]


class Origin(Stored):
    """`settings.json`."""

    corpus: str
    config: list[dict[str, Any]]
    """The user's own settings, as layers."""
    in_study: bool
    """Its paths then count from the study's working folder, and else from the index's own."""


class Store:
    def __init__(self, root: Path, origin: Origin) -> None:
        self.origin, self.files = origin, CorpusFiles(origin.corpus, root)
        self._base = root.absolute().parents[1] if origin.in_study else root
        self.settings = self.settings_with()
        self.corpus = self.settings.corpora[origin.corpus]

    @classmethod
    def create(cls, documents: Path, root: Path, config: Config) -> Self:
        if (root / "questions.jsonl").exists() and CorpusFiles("", root).manifest.exists():
            raise TrailbenchError(f"{root} is a study's results, which only its workflow builds. Use Corpus.open.")
        if root.resolve() == documents.resolve():
            raise TrailbenchError("The index needs a folder of its own. It may lie inside that of the documents.")
        of_corpus = {key: value for key, value in config.items() if key in FolderCorpus.model_fields}
        of_corpus |= {"documents": str(documents.absolute()), "format": "folder"}
        of_corpus["questions"] = str(Path(of_corpus.get("questions", os.devnull)).absolute())
        own = {key: value for key, value in config.items() if key not in of_corpus}
        own |= {"cache": str(Path(own["cache"]).expanduser().absolute()) if "cache" in own else "cache"}
        layer = {**own, "evaluate": ["corpus"], "corpora": {"corpus": of_corpus}}
        store = cls(root, Origin("corpus", [layer], in_study=False))
        check_root(root)
        if store.files.settings.exists() and not is_record(store.files.settings, Origin):
            refuse_to_overwrite([store.files.settings], "Move it, or give the index another `root`.")
        store._read_pages()
        store.save()
        return store

    @classmethod
    def open(cls, root: Path, config: Config) -> Self:
        files = CorpusFiles(root.absolute().name, root)
        if not files.manifest.exists():
            raise TrailbenchError(
                f"{root} holds no index. Give the `root` of Corpus.build, or a study's results/CORPUS."
            )
        if files.settings.exists():
            origin = read_json(files.settings, Origin)
        else:  # release 0.1 kept no settings with its results
            usual = root.absolute().parents[1] / CONFIG
            corpus = {"format": "folder", "documents": os.devnull, "questions": os.devnull}
            known = read_config(usual) if usual.exists() else {}
            layers = [{"corpora": {files.corpus: corpus}}, known, {"evaluate": [files.corpus]}]
            origin = Origin(files.corpus, layers, in_study=True)
        return cls(root, replace(origin, config=[*origin.config, dict(config)]))

    def save(self) -> None:
        """With the preset that was chosen, so that the index opens alike on a machine with another card."""
        write_json(
            self.files.settings, replace(self.origin, config=[*self.origin.config, {"preset": self.settings.preset}])
        )

    def settings_with(self, *more: Config) -> Settings:
        settings = load_settings(*self.origin.config, *more)
        return settings.model_copy(update={"cache": self._base / settings.cache})

    def runtime(self, settings: Settings) -> Runtime:
        return runtime_for(settings).model_copy(update={"ledger": str(self._base / LEDGER)})

    @cached_property
    def library(self) -> Library:
        return Library(self.files)

    def of(self, needs: Needs) -> Self:
        """With the settings and the indexes of one system, which may be a variant."""
        store = copy(self)
        store.settings, store.library = needs.config, self.library.at(needs.variant_folders)
        return store

    def changes(self) -> list[str]:
        """How the files differ from those that were read. An index may be shipped without them, and then has none."""
        if not any(Path(source.path).parent.exists() for source in self._sources()[:1]):
            return []
        sources = self._find()[0] if isinstance(self.corpus, FolderCorpus) else self._sources()
        memory = self._base / FILE_DIGESTS if self.origin.in_study else self.files.root / FILE_DIGESTS.name
        hashes = file_digests((source.path for source in sources), self.corpus.max_file_mb, memory)
        return changed_documents(self.library.manifest, sources, hashes)

    def missing(self, indexes: Iterable[Index[Any]]) -> list[Index[Any]]:
        """Those that are not built, or are stale, or are built from such a one. Sources must come first."""
        missing: dict[str, Index[Any]] = {}
        for index in indexes:
            if missing.keys() & index.built_from or not is_current(index, self.library, index.settings(self.settings)):
                missing[index.name] = index
        return list(missing.values())

    def require(self, indexes: list[Index[Any]]) -> None:
        for index in self.missing(indexes):
            with locked(self.files.root / ".lock"):
                if self.missing([index]):
                    self._build(index)

    def prepare(self, settings: Settings, roles: Mapping[str, Model]) -> None:
        for role, model in roles.items():
            check_price(settings, f"models.{role}", model)
            if model.backend == "vllm" and not settings.vllm.executable:
                self._require_environment("vllm")

    def _build(self, index: Index[Any]) -> None:
        self.prepare(self.settings, index.roles(self.settings))
        if index.environment:
            self._require_environment(index.environment)
        self._claim([self.files.index(index.name), *index.files(self.library.files)])
        if index.per_file:
            self._claim([self.files.outline(""), self.files.tree("")])
            sources = self._sources()
            if not sources or self.changes() or not Path(sources[0].path).parent.exists():
                raise TrailbenchError(
                    f"The {index.name} are made from the files, which have changed or gone. Build again."
                )
            index.per_file(self.files, sources, self.corpus.reading(self.settings.cache))
        code = module_fingerprint(INDEX_MODULES[index.name])
        built = build_index(index, self.library, index.settings(self.settings), self.runtime(self.settings), code)
        if outage := next(filter(is_outage, built.failures), None):
            causes = "".join(f" {cause}" for _, cause in list(built.failed.values())[:1])
            raise Failure(outage, f"the {index.name} index could not be built ({outage}).{causes}")

    def _claim(self, paths: list[Path]) -> None:
        """Take these paths in an index's folder, which may also hold the user's files. A study's is wholly ours."""
        if not self.origin.in_study:
            claim(self.files.root, paths)

    def _require_environment(self, name: str) -> None:
        if not environment_marker(self.settings.cache, name).exists():
            build_environment(self.settings.cache, name)

    def _read_pages(self) -> None:
        from trailbench.documents.extraction import extract

        sources, ignored = self._find()
        pages = PerFile(self.files, "pages", self.corpus.reading(self.settings.cache, self.settings.extractor))
        with locked(self.files.root / ".lock"):
            files = self.files
            self._claim(
                [
                    files.settings,
                    files.manifest,
                    files.pages(""),
                    files.batch("pages", ""),
                    files.root / FILE_DIGESTS.name,
                ]
            )
            on_all_cores(partial(pages.update, extract, module_fingerprint(extract.__module__)), sources)
            write_json(self.files.manifest, build_manifest(self.files, sources, ignored, self.corpus.language))
            for stage in (pages, PerFile(self.files, "outline", pages.reading)):
                stage.remove_all_but(sources)
            for name, module in INDEX_MODULES.items():
                if (record := record_of(index_named(name), self.files)) and record.code != module_fingerprint(module):
                    self.files.index(name).unlink()

    def _find(self) -> tuple[list[Source], list[str]]:
        assert isinstance(self.corpus, FolderCorpus)
        results = self.files.root.parent if self.origin.in_study else self.files.root
        return find_documents(self._base / self.corpus.documents, self._base / self.corpus.questions, results)

    def _sources(self) -> list[Source]:
        return [replace(source, path=str(self._base / source.path)) for source in self.library.manifest.sources]
