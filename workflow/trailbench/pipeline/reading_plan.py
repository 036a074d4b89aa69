"""The plan of extracting and outlining a run's files."""

from functools import cache
from pathlib import Path

from trailbench.documents.digests import file_digests
from trailbench.documents.incremental import PerFile, Stage
from trailbench.layout import FILE_DIGESTS, CorpusFiles
from trailbench.pipeline.batches import in_batches
from trailbench.pipeline.plan import Plan
from trailbench.records.documents import Source
from trailbench.storage import digest


class ReadingPlan:
    """Each corpus's files in batches, with the inputs and parameters of each batch's job."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._batches = {name: in_batches(contents.sources) for name, contents in plan.contents.items()}
        self._digests = cache(self._hash_sources)

    def records(self, corpus: str, stage: Stage) -> list[Path]:
        """Return the output of each of a corpus's batches."""
        return [CorpusFiles(corpus).batch(stage, name) for name in self._batches[corpus]]

    def sources(self, corpus: str, batch: str) -> list[Source]:
        """Return a batch's files."""
        return self._batches[corpus][batch]

    def stage(self, corpus: str, stage: Stage) -> PerFile:
        """Return a stage's outputs for a corpus, with the settings that its files are read with."""
        settings = self._plan.settings
        extractor = settings.extractor if stage == "pages" else None
        return PerFile(CorpusFiles(corpus), stage, settings.corpora[corpus].reading(settings.cache, extractor))

    def job(self, corpus: str, stage: Stage, batch: str) -> dict[str, object]:
        """Return a job's arguments. It lists a batch of many again itself, as their names could overfill a command."""
        sources = self.sources(corpus, batch)
        listing = sources if len(sources) == 1 else self._plan.corpora[corpus]
        return {"corpus": corpus, "batch": batch, "listing": listing, "reading": self.stage(corpus, stage).reading}

    def generated(self, corpus: str, batch: str) -> list[str]:
        """Return the files of a batch that a rule writes. Users' files are followed by their hash instead."""
        if corpus not in self._plan.builtin:
            return []
        return [source.path for source in self.sources(corpus, batch)]

    def fetched(self, corpus: str, batch: str) -> list[Path]:
        """Return the extraction's output if it downloads a file. Any other can be outlined while it is extracted."""
        if any(source.url for source in self.sources(corpus, batch)):
            return [CorpusFiles(corpus).batch("pages", batch)]
        return []

    def content(self, corpus: str, batch: str) -> str:
        """Return one hash of a batch's files."""
        digests = self._digests(corpus)
        return digest([(source, digests.get(source.path)) for source in self.sources(corpus, batch)])

    def corpus_content(self, corpus: str) -> str:
        """Return one hash of all the corpus's files."""
        return digest([self.content(corpus, batch) for batch in self._batches[corpus]])

    def _hash_sources(self, corpus: str) -> dict[str, str]:
        """Hash the files of a corpus that neither a rule nor a download writes."""
        sources = [] if corpus in self._plan.builtin else self._plan.contents[corpus].sources
        paths = (source.path for source in sources if not source.url)
        return file_digests(paths, self._plan.corpora[corpus].max_file_mb, FILE_DIGESTS)
