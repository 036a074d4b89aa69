"""What a corpus of any format holds, as far as that is known before any work."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from trailbench.config.corpora import BeirCorpus, BuiltinCorpus, Corpus, FolderCorpus, OfficeQACorpus
from trailbench.datasets.beir import beir_source
from trailbench.datasets.builtin.listing import document_files
from trailbench.datasets.financebench import read_financebench
from trailbench.documents.folder import find_documents
from trailbench.documents.readers.collection import collection_ids, is_many
from trailbench.documents.readers.registry import reader_of
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Source


@dataclass(frozen=True)
class Contents:
    """The files of a corpus: the `sources` that will be read, and those that are `ignored`."""

    sources: list[Source]
    ignored: list[str] = field(default_factory=list)

    @property
    def has_tables(self) -> bool:
        """Say whether any of the files is a spreadsheet."""
        return any(reader_of(source.path).has_tables for source in self.sources)

    def documents(self) -> list[str]:
        """Return the id of every document. This reads each file that holds many documents."""
        names: list[str] = []
        for source in self.sources:
            if is_many(source):
                names += collection_ids(Path(source.path))
            else:
                names.append(source.id)
        for name, count in Counter(names).items():
            if count > 1:
                raise TrailbenchError(f"Two documents have the id `{name}`.")
        return names


def list_contents(name: str, corpus: Corpus, cache: Path) -> Contents:
    """List the files of a corpus of any format. Generated and downloaded files need not exist yet."""
    if isinstance(corpus, FolderCorpus):
        return Contents(*find_documents(corpus.documents, corpus.questions, metadata=corpus.metadata))
    if isinstance(corpus, OfficeQACorpus):
        return Contents(*find_documents(corpus.source / "pdfs", corpus.questions))
    if isinstance(corpus, BeirCorpus):
        return Contents([beir_source(corpus)])
    if isinstance(corpus, BuiltinCorpus):
        folder = CorpusFiles(name).generated / "documents"
        files = document_files(**corpus.model_dump(include={"seed", "companies", "years", "multihop", "short"}))
        return Contents([Source(file.rpartition(".")[0], str(folder / file)) for file in files])
    sources, _ = read_financebench(corpus, cache)
    return Contents(sources)
