"""How many pages documents have, to check questions by."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from trailbench.documents.isolation import UnreadableError, isolated, renew
from trailbench.documents.pdf.text import opened
from trailbench.documents.readers.collection import collection_ids, is_many
from trailbench.documents.readers.registry import reader_of
from trailbench.documents.readers.text import is_one_part
from trailbench.records.documents import Manifest, Reading, Source

# Opening a PDF takes milliseconds, and every run waits for this.
SECONDS = 2.0


def listed_lengths(manifest: Manifest) -> dict[str, int]:
    return {listed.id: listed.pages for listed in manifest.documents if not listed.error}


def count_pages(sources: list[Source], cited: set[str], reading: Reading) -> dict[str, int]:
    """Before extraction, and so before an endpoint is probed. What cannot be counted now is checked after it."""
    lengths: dict[str, int] = {}
    pdfs = []
    for source in sources:
        if is_many(source):
            lengths |= dict.fromkeys(collection_ids(Path(source.path)), 1)
        elif source.id in cited and reader_of(source.path).paged:
            pdfs.append(source)
        elif source.id in cited and is_one_part(Path(source.path)):
            lengths[source.id] = 1
    if pdfs:
        with suppress(UnreadableError):
            lengths |= isolated(lambda: _count(pdfs, reading), replace(reading, max_seconds=SECONDS))
    return lengths


def _count(pdfs: list[Source], reading: Reading) -> dict[str, int]:
    lengths = {}
    for source in pdfs:
        renew()
        with suppress(UnreadableError, OSError), opened(Path(source.path), reading) as pdf:
            lengths[source.id] = len(pdf)
    return lengths
