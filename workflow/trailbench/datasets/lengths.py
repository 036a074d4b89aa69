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
MOST_SECONDS = 2.0


def listed_lengths(manifest: Manifest) -> dict[str, int]:
    """Return the number of pages of each document that was extracted without an error."""
    return {listed.id: listed.pages for listed in manifest.documents if not listed.error}


def count_pages(sources: list[Source], cited: set[str], reading: Reading) -> dict[str, int]:
    """Count the pages of the cited documents before extraction, and so before an endpoint is probed.

    A document that cannot be counted yet is left out, and is checked after extraction.
    """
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
            lengths |= isolated(lambda: _count_pdf_pages(pdfs, reading), replace(reading, max_seconds=MOST_SECONDS))
    return lengths


def _count_pdf_pages(pdfs: list[Source], reading: Reading) -> dict[str, int]:
    """Count the pages of each PDF that can be opened."""
    lengths = {}
    for source in pdfs:
        renew()
        with suppress(UnreadableError, OSError), opened(Path(source.path), reading) as pdf:
            lengths[source.id] = len(pdf)
    return lengths
