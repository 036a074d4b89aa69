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
    sources: list[Source]
    ignored: list[str] = field(default_factory=list)

    @property
    def has_tables(self) -> bool:
        """Whether any of its files is a spreadsheet."""
        return any(reader_of(source.path).has_tables for source in self.sources)

    def documents(self) -> list[str]:
        """Their ids. This reads the files that hold many."""
        names = [
            name for each in self.sources for name in (collection_ids(Path(each.path)) if is_many(each) else [each.id])
        ]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise TrailbenchError(f"Two documents have the id `{repeated[0]}`.")
        return names


def list_contents(name: str, corpus: Corpus, cache: Path) -> Contents:
    if isinstance(corpus, FolderCorpus):
        return Contents(*find_documents(corpus.documents, corpus.questions))
    if isinstance(corpus, OfficeQACorpus):
        return Contents(*find_documents(corpus.source / "pdfs", corpus.questions))
    if isinstance(corpus, BeirCorpus):
        return Contents([beir_source(corpus)])
    if isinstance(corpus, BuiltinCorpus):
        folder = CorpusFiles(name).generated / "documents"
        files = document_files(**corpus.model_dump(include={"seed", "companies", "years", "multihop", "short"}))
        return Contents([Source(file.rpartition(".")[0], str(folder / file)) for file in files])
    return Contents(read_financebench(corpus, cache)[0])
