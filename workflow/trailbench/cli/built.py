"""A corpus that the workflow has built, opened by the engine."""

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


def open_corpus(config: Sequence[Mapping[str, Any]], corpus: str | None, *systems: str) -> Corpus:
    """An index that these systems lack is built on the spot, unless that would call a model."""
    corpora = load_settings(*config).evaluate
    if corpus is None and len(corpora) > 1:
        raise TrailbenchError(f"Name a corpus with --corpus: {', '.join(corpora)}.")
    if (corpus := corpus or corpora[0]) not in corpora:
        raise TrailbenchError(f"The config evaluates no corpus named `{corpus}`. {suggest(corpus, corpora)}")
    files = CorpusFiles(corpus)
    store = Store(files.root.absolute(), Origin(corpus, list(map(dict, config)), in_study=True))
    needs = [Needs(system, store.settings) for system in systems]
    records = (each.files(files).index(index.name) for each in needs for index in each.indexes())
    command = shlex.join(map(str, ["trailbench", "run", files.manifest, *records]))
    if not files.manifest.exists():
        raise TrailbenchError(f"Build it first, in this folder and with the same config: {command}")
    if changes := store.changes():
        raise TrailbenchError(f"The index is stale: {'; '.join(changes[:5])}. Build it again: {command}")
    missing = list(dict.fromkeys(index for each in needs for index in store.of(each).missing(each.indexes())))
    if costly := [index.name for index in missing if index.roles(store.settings)]:
        raise TrailbenchError(
            f"The {costly[0]} index is missing or stale. Build it first, with the same config: {command}"
        )
    if missing:
        print(
            f"trailbench: building what is missing or stale: {', '.join(each.name for each in missing)}.",
            file=sys.stderr,
        )
    return Corpus(store)
