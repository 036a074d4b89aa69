"""What a corpus of any format holds, as far as that is known before any work."""

from dataclasses import dataclass, field
from pathlib import Path

from trailbench.config.corpora import BuiltinCorpus, Corpus, FolderCorpus
from trailbench.corpus.builtin.listing import document_files
from trailbench.corpus.financebench import read_financebench
from trailbench.corpus.folder import find_documents
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Source


@dataclass(frozen=True)
class Contents:
    sources: list[Source]
    ignored: list[str] = field(default_factory=list)


def list_contents(name: str, corpus: Corpus, cache: Path) -> Contents:
    if isinstance(corpus, FolderCorpus):
        sources, others = find_documents(corpus.documents)
        questions = corpus.questions.resolve()
        return Contents(sources, [other for other in others if (corpus.documents / other).resolve() != questions])
    if isinstance(corpus, BuiltinCorpus):
        folder = CorpusFiles(name).generated / "documents"
        files = document_files(seed=corpus.seed, companies=corpus.companies, years=corpus.years)
        return Contents([Source(Path(file).stem, str(folder / file)) for file in files])
    return Contents(read_financebench(corpus, cache)[0])
