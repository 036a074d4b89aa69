"""Open a corpus that the workflow has built, for `trailbench ask`, `serve` and `export`."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from trailbench.config.loading import load_settings
from trailbench.config.strict import suggest
from trailbench.engine.corpus import Corpus
from trailbench.engine.needs import Needs
from trailbench.engine.store import Origin, Store
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles

_MOST_CHANGES_SHOWN = 5


def open_corpus(config: Sequence[Mapping[str, Any]], corpus: str | None, *systems: str) -> Corpus:
    """Open a built corpus for these systems, or raise an error that gives the command to build it.

    An index that the systems lack is built on the spot, unless that would call a model.
    """
    name = _choose_corpus(corpus, load_settings(*config).evaluate)
    files = CorpusFiles(name)
    origin = Origin(name, [dict(layer) for layer in config], in_study=True)
    store = Store(files.root.absolute(), origin)
    all_needs = [Needs(system, store.settings) for system in systems]
    command = _build_command(files, all_needs)

    if not files.manifest.exists():
        raise TrailbenchError(f"Build it first, in this folder and with the same config: {command}")
    changes = store.changes()
    if changes:
        shown = "; ".join(changes[:_MOST_CHANGES_SHOWN])
        raise TrailbenchError(f"The index is stale: {shown}. Build it again: {command}")
    _check_indexes(store, all_needs, command)
    return Corpus(store)


def _choose_corpus(asked: str | None, corpora: Sequence[str]) -> str:
    """Return the name of the corpus that was asked for, or else of the only one."""
    if asked is None and len(corpora) > 1:
        raise TrailbenchError(f"Name a corpus with --corpus: {', '.join(corpora)}.")
    name = asked or corpora[0]
    if name not in corpora:
        raise TrailbenchError(f"The config evaluates no corpus named `{name}`. {suggest(name, corpora)}")
    return name


def _build_command(files: CorpusFiles, all_needs: list[Needs]) -> str:
    """Return the shell command that builds the corpus and the indexes that the systems need."""
    targets = [files.manifest]
    for needs in all_needs:
        targets += [needs.files(files).index(index.name) for index in needs.indexes()]
    return shlex.join(["trailbench", "run", *map(str, targets)])


def _check_indexes(store: Store, all_needs: list[Needs], command: str) -> None:
    """Raise an error if a missing index needs a model to build it. Otherwise, say which indexes will be built."""
    with_repeats = [index for needs in all_needs for index in store.of(needs).missing(needs.indexes())]
    missing = list(dict.fromkeys(with_repeats))
    costly = [index.name for index in missing if index.roles(store.settings)]
    if costly:
        raise TrailbenchError(
            f"The {costly[0]} index is missing or stale. Build it first, with the same config: {command}"
        )
    if missing:
        names = ", ".join(index.name for index in missing)
        print(f"trailbench: building what is missing or stale: {names}.", file=sys.stderr)
