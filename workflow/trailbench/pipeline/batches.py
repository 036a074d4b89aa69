"""Files are read in batches, since Snakemake's scheduler takes time in the square of the number of jobs.

A batch's job declares only its record, and writes each file's output beside it. It redoes a file only if something that
the output depends on has changed, so one changed file costs one file.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from trailbench.documents.incremental import PerFile
from trailbench.records.documents import Reading, Source
from trailbench.storage import digest, file_digest, write_json

# Up to so many files, each is a batch by itself.
MOST_SINGLES = 64
BATCHES = 32

Listing = list[Source] | dict[str, Any]
"""A batch's files, or the settings of the corpus in which to find them."""


def in_batches(sources: Sequence[Source]) -> dict[str, list[Source]]:
    """Share out files among named batches. A file's batch follows from its id, so a new file disturbs no other."""
    if len(sources) <= MOST_SINGLES:
        return {_plain_name(source.id): [source] for source in sources}
    batches = defaultdict(list)
    for source in sources:
        batches[f"batch-{int(digest(source.id)[:8], 16) % BATCHES}"].append(source)
    return dict(batches)


def _plain_name(document: str) -> str:
    """Name a batch in plain characters: on a cluster, Snakemake splits wildcards at commas and misquotes them."""
    readable = re.sub(r"[^A-Za-z0-9_]+", "-", document)[-60:].strip("-")
    return f"{readable}-{digest(document)[:8]}"


def _sources_of(corpus: str, batch: str, listing: Listing, reading: Reading) -> list[Source]:
    """Return a batch's files, listing the corpus again if need be."""
    if isinstance(listing, list):
        return listing
    # A batch of one is spared these imports.
    from pydantic import TypeAdapter

    from trailbench.config.corpora import Corpus
    from trailbench.datasets.contents import list_contents

    settings: Corpus = TypeAdapter(Corpus).validate_python(listing)
    return in_batches(list_contents(corpus, settings, Path(reading.cache or "")).sources)[batch]


def run_batch(
    stage: PerFile, batch: str, listing: Listing, work: Callable[[Source, Reading], Sequence[object]], code: str
) -> list[str]:
    """Bring the output of each file in a batch up to date, and return the faults that it met."""
    sources = _sources_of(stage.files.corpus, batch, listing, stage.reading)
    faults = [fault for source in sources for fault in stage.update(work, code, source)]
    write_json(stage.files.batch(stage.stage, batch), [file_digest(stage.output(source)) for source in sources])
    return faults
