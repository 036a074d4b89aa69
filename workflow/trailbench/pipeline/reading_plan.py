"""The plan of extracting and outlining a run's files."""

from functools import cache
from pathlib import Path

from trailbench.documents.digests import file_digests
from trailbench.documents.incremental import PerFile, Stage
from trailbench.layout import FILE_DIGESTS, CorpusFiles
from trailbench.pipeline.batches import in_batches
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.staleness import renew_token
from trailbench.records.documents import Source
from trailbench.storage import digest


class ReadingPlan:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._batches = {name: in_batches(contents.sources) for name, contents in plan.contents.items()}
        self._digests = cache(self._hash_sources)

    def records(self, corpus: str, stage: Stage) -> list[Path]:
        return [CorpusFiles(corpus).batch(stage, name) for name in self._batches[corpus]]

    def sources(self, corpus: str, batch: str) -> list[Source]:
        return self._batches[corpus][batch]

    def job(self, corpus: str, stage: Stage, batch: str) -> dict[str, object]:
        """A batch of many is found again by its job, since their names could overfill a command line."""
        settings, sources = self._plan.corpora[corpus], self._batches[corpus][batch]
        self._check_outputs(corpus, stage, batch)
        listing = sources if len(sources) == 1 else settings
        return {
            "corpus": corpus,
            "batch": batch,
            "listing": listing,
            "reading": self._stage(corpus, stage).reading,
        }

    def generated(self, corpus: str, batch: str) -> list[str]:
        """Sources that a rule writes. Users' files are followed by their hash, whatever their names and dates."""
        return [source.path for source in self._batches[corpus][batch] if corpus in self._plan.builtin]

    def fetched(self, corpus: str, batch: str) -> list[Path]:
        """Extraction is what downloads a document. Any other can be outlined while it is being extracted."""
        return [CorpusFiles(corpus).batch("pages", batch)] * any(source.url for source in self._batches[corpus][batch])

    def content(self, corpus: str, batch: str) -> str:
        return digest([(source, self._digests(corpus).get(source.path)) for source in self._batches[corpus][batch]])

    def corpus_content(self, corpus: str) -> str:
        """Return one hash of all the corpus's files."""
        return digest([self.content(corpus, batch) for batch in self._batches[corpus]])

    def _stage(self, corpus: str, stage: Stage) -> PerFile:
        settings = self._plan.settings
        extractor = settings.extractor if stage == "pages" else None
        return PerFile(CorpusFiles(corpus), stage, settings.corpora[corpus].reading(settings.cache, extractor))

    def _check_outputs(self, corpus: str, stage: Stage, batch: str) -> None:
        """The job must run again if a file's output is missing, or a new password or OCR would change it."""
        each, record = self._stage(corpus, stage), CorpusFiles(corpus).batch(stage, batch)
        if record.exists() and any(
            not each.output(source).exists() or each.prerequisites_changed(source)
            for source in self.sources(corpus, batch)
        ):
            renew_token(record)

    def _hash_sources(self, corpus: str) -> dict[str, str]:
        """Of the files that neither a rule nor a download writes."""
        sources = () if corpus in self._plan.builtin else self._plan.contents[corpus].sources
        return file_digests(
            (each.path for each in sources if not each.url), self._plan.corpora[corpus].max_file_mb, FILE_DIGESTS
        )
