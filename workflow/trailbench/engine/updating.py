"""Bringing an index up to date with its documents. Readers see the old version until all of the new is there."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from trailbench.documents.incremental import PerFile
from trailbench.documents.library import build_manifest
from trailbench.engine.indexes import INDEX_MODULES, files_of, index_named, with_sources
from trailbench.engine.needs import Needs
from trailbench.engine.staleness import forget_indexes_of_other_code
from trailbench.engine.store import Origin, Store
from trailbench.errors import Failure, is_outage
from trailbench.fingerprint import module_fingerprint
from trailbench.indexes.forest.writing import forget_documents
from trailbench.indexes.index import Index
from trailbench.layout import FILE_DIGESTS, CorpusFiles, document_key
from trailbench.models import cache
from trailbench.models.pool import Models
from trailbench.ownership import is_owned
from trailbench.records.documents import Listed, Manifest, Source
from trailbench.records.trails import Trail
from trailbench.snapshots import begin_update, end_update, last_whole_version
from trailbench.storage import locked, read_journal, read_json, write_json, write_lines

# The sections of the cache that may hold a document's text, or its vectors.
_PRIVATE_SECTIONS = ("chat", "attempts", "ocr", "embeddings", "figures", "pageindex")


def update(store: Store, systems: Sequence[str]) -> None:
    """Read the files that are new or changed, and build each index that was built before or that a system needs."""
    from trailbench.documents.extraction import extract

    files = store.files
    wanted = [Needs(system, store.settings) for system in systems]
    sources, ignored = store.find()
    pages = PerFile(files, "pages", store.corpus.reading(store.settings.cache, store.settings.extractor))
    code = module_fingerprint(extract.__module__)

    with store.lock(), cache.recording_keys() as keys_in_use:
        digests = files.root / FILE_DIGESTS.name
        store.claim([files.settings, files.manifest, files.pages(""), files.batch("pages", ""), digests])
        before = CorpusFiles(files.corpus, last_whole_version(files.root))
        was_cut_short = before.root != files.root
        old = read_json(before.manifest, Manifest) if before.manifest.exists() else None
        stale = pages.maybe_stale(code, sources)
        unchanged = {} if old is None or was_cut_short or old.descriptions else _entries_of(old, sources, stale)
        if old:
            keeps_trees = before.settings.exists() and _same_settings(read_json(before.settings, Origin), store)
            begin_update(files.root, _files_that_may_change(files, old, unchanged, keeps_trees))

        pages.update_all(extract, code, stale)
        manifest = build_manifest(files, sources, ignored, store.corpus.language, store.corpus.metadata, unchanged)
        manifest.password_env = store.corpus.password_env
        if store.corpus.figures == "model":
            _describe_figures(manifest, store)
        if manifest != old or was_cut_short:
            write_json(files.manifest, manifest)
        deleted = _ids(old) - _ids(manifest) if old else set()
        if deleted or was_cut_short or old is None or old.sources != sources:
            pages.remove_all_but(sources)
            PerFile(files, "outline", pages.reading).remove_all_but(sources)

        store.save()
        _rebuild(store.on_disk(), wanted, from_scratch=bool(deleted))
        if deleted or was_cut_short:
            _remove_partial_files(files)
        if deleted:
            _forget(store, deleted, keys_in_use)
        end_update(files.root)


def _describe_figures(manifest: Manifest, store: Store) -> None:
    """Add a model's descriptions to the manifest, or raise `Failure` if the model is out of reach."""
    from trailbench.documents.pictures.describing import describe_figures

    settings = store.settings
    store.prepare(settings, {"index": settings.models.index})
    describe_figures(manifest, store.files, settings.models.index, Models(store.runtime(settings), indexing=True))
    assert manifest.describing is not None
    for kind, cause in manifest.describing.failed.values():
        if is_outage(kind):
            raise Failure(kind, f"the figures could not be described: {cause}")


def _entries_of(old: Manifest, sources: list[Source], stale: list[Source]) -> dict[str, list[Listed]]:
    """Return the old manifest's entries for the sources that are as they were."""
    same = {source.id for source in sources} - {source.id for source in stale}
    entries = defaultdict(list)
    for listed in old.documents:
        if listed.source in same and listed.content:
            entries[listed.source].append(listed)
    return entries


def _same_settings(origin: Origin, store: Store) -> bool:
    return Store(store.files.root, origin).settings == store.settings


def _files_that_may_change(
    files: CorpusFiles, old: Manifest, unchanged: dict[str, list[Listed]], keeps_trees: bool
) -> Iterator[Path]:
    """Yield the pages and the trees of the old version that this build may replace or delete."""
    for listed in old.documents:
        if listed.source not in unchanged:
            yield files.pages(document_key(listed.source))
        if listed.source not in unchanged or not keeps_trees:
            yield files.tree(listed.id)


def _ids(manifest: Manifest) -> set[str]:
    return {listed.id for listed in manifest.documents}


def _rebuild(store: Store, wanted: list[Needs], from_scratch: bool) -> None:
    """Build every stale index that is there or is wanted. `from_scratch` also does those that look current."""
    work = [(store, with_sources(name for name in INDEX_MODULES if _was_built(index_named(name), store.files)))]
    for name, variant in store.settings.variants.items():
        needs = Needs(name, store.settings) if variant.use else None
        if needs and needs.variant_folders:
            work.append((store.of(needs), [i for i in needs.indexes() if _was_built(i, needs.files(store.files))]))
    has_tables = any(listed.table for listed in store.library.listed.values())
    work += [(store.of(needs), needs.indexes(has_tables)) for needs in wanted]

    forget_indexes_of_other_code(store.files)
    if from_scratch:
        # Each build then goes through the cache, which shows the entries that are still in use.
        for name in INDEX_MODULES:
            store.files.index(name).unlink(missing_ok=True)
        for folder in (store.files.root / "variants", store.files.index("pageindex").with_suffix("")):
            shutil.rmtree(folder, ignore_errors=True)
    for of_system, indexes in work:
        of_system.build_missing(indexes, just_read=True)


def _was_built(index: Index[Any], files: CorpusFiles) -> bool:
    """Say whether an index was built, or begun."""
    before = CorpusFiles(files.corpus, last_whole_version(files.root), files.variant_folders)
    if before.index(index.name).exists():
        return True
    paths = files_of([index], files)
    if index.per_file:
        paths.append(files.batch("outline", "").parent)
    return any(path.exists() and is_owned(files.root, path) for path in paths)


def _remove_partial_files(files: CorpusFiles) -> None:
    """Delete what a killed build was writing."""
    folders = [files.root / name for name in ("pages", "outlines", "trees", "indexes", "variants")]
    written = [path for folder in folders if is_owned(files.root, folder) for path in folder.rglob(".*.partial")]
    for path in [*files.root.glob(".*.partial"), *written]:
        if len(path.stem) == len(".") + 32:  # as `storage.replacing` names it
            path.unlink(missing_ok=True)


def _forget(store: Store, deleted: set[str], keys_in_use: set[str]) -> None:
    """Remove what is left of deleted documents. Which replies quote one is not known, so all go that no index needs."""
    root = store.files.root
    forget_documents(store.files.writes, deleted)
    if store.files.own_trails.exists():
        with locked(store.files.own_trails):
            trails = read_journal(store.files.own_trails, Trail)
            kept = [trail for trail in trails if deleted.isdisjoint(stop.document for stop in trail.stops)]
            write_lines(store.files.own_trails, kept)
    (root / FILE_DIGESTS.name).unlink(missing_ok=True)
    if store.settings.cache.is_relative_to(root):
        for section in _PRIVATE_SECTIONS:
            cache.remove_all_but(store.settings.cache, section, keys_in_use)
