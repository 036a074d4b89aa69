"""Files are read in batches, since Snakemake's scheduler takes time in the square of the number of jobs.

A batch's job declares only its record, and writes each file's output beside it. It redoes a file only if something that
the output depends on has changed, so one changed file costs one file.
"""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from trailbench.corpus.means import relied_on
from trailbench.layout import document_key
from trailbench.pipeline.rereading import record_means
from trailbench.pipeline.staleness import retry_token
from trailbench.records.documents import Reading, Source
from trailbench.storage import digest, file_digest, write_bytes, write_json, write_lines

# Up to so many files, each is a batch by itself.
MOST_SINGLES = 64
BATCHES = 32

Listing = list[Source] | dict[str, Any]
"""A batch's files, or the settings of the corpus in which to find them."""


def in_batches(sources: Sequence[Source]) -> dict[str, list[Source]]:
    """A file's batch follows from its id alone, so adding one disturbs no other batch."""
    if len(sources) <= MOST_SINGLES:
        return {_plain_name(source.id): [source] for source in sources}
    batches = defaultdict(list)
    for source in sources:
        batches[f"batch-{int(digest(source.id)[:8], 16) % BATCHES}"].append(source)
    return dict(batches)


def _plain_name(document: str) -> str:
    """On a cluster, Snakemake splits a job's wildcards at commas, and does not quote them safely."""
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', document)[-60:].strip('-')}-{digest(document)[:8]}"


def sources_of(corpus: str, batch: str, listing: Listing, reading: Reading) -> list[Source]:
    if isinstance(listing, list):
        return listing
    # A batch of one is spared these imports.
    from pydantic import TypeAdapter

    from trailbench.config.corpora import Corpus
    from trailbench.corpus.contents import list_contents

    settings: Corpus = TypeAdapter(Corpus).validate_python(listing)
    return in_batches(list_contents(corpus, settings, Path(reading.cache or "")).sources)[batch]


def run_batch(
    record: Path,
    sources: Sequence[Source],
    output_of: Callable[[str], Path],
    work: Callable[[Source], Sequence[object]],
    reading: Reading,
    recipe: object,
) -> None:
    """`recipe` is all that the work depends on, but for the file and `reading`."""
    hashes = []
    for source in sources:
        output = output_of(document_key(source.id))
        note, inputs = record.parent / ".made" / digest(source.id)[:32], [recipe, reading, source, retry_token(output)]
        if not (note.exists() and note.read_text() == _stamp(inputs, Path(source.path), output, reading)):
            relied_on.clear()
            write_lines(output, work(source))
            record_means(output, reading)
            write_bytes(note, _stamp(inputs, Path(source.path), output, reading).encode())
        hashes.append(file_digest(output))
    write_json(record, hashes)


def _stamp(inputs: object, path: Path, output: Path, reading: Reading) -> str:
    try:
        size = path.stat().st_size
        return digest([inputs, file_digest(output), file_digest(path) if size <= reading.max_file_mb * 1e6 else size])
    except OSError:
        return uuid.uuid4().hex  # a file that is missing or closed matches no earlier state
