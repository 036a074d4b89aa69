"""The plan of extracting and outlining a run's files."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

from trailbench.layout import CorpusFiles, document_key
from trailbench.pipeline.batches import in_batches
from trailbench.pipeline.digests import file_digests
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.rereading import reading_token
from trailbench.pipeline.staleness import retry_if_missing, retry_token
from trailbench.records.documents import Source
from trailbench.storage import digest

Stage = Literal["pages", "outline"]


class ReadingPlan:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._batches = {name: in_batches(contents.sources) for name, contents in plan.contents.items()}
        self._digests = cache(self._hash_sources)
        self.token = cache(self._token)

    def records(self, corpus: str, stage: Stage) -> list[Path]:
        return [CorpusFiles(corpus).batch(stage, name) for name in self._batches[corpus]]

    def sources(self, corpus: str, batch: str) -> list[Source]:
        return self._batches[corpus][batch]

    def job(self, corpus: str, batch: str) -> dict[str, object]:
        """A batch of many is found again by its job, since their names could overfill a command line."""
        settings, sources = self._plan.corpora[corpus], self._batches[corpus][batch]
        listing = sources if len(sources) == 1 else settings
        return {
            "corpus": corpus,
            "batch": batch,
            "listing": listing,
            "reading": settings.reading(self._plan.settings.cache),
        }

    def generated(self, corpus: str, batch: str) -> list[str]:
        """Sources that a rule writes. Users' files are followed by their hash, whatever their names and dates."""
        return [source.path for source in self._batches[corpus][batch] if corpus in self._plan.builtin]

    def fetched(self, corpus: str, batch: str) -> list[Path]:
        """Extraction is what downloads a document. Any other can be outlined while it is being extracted."""
        return [CorpusFiles(corpus).batch("pages", batch)] * any(source.url for source in self._batches[corpus][batch])

    def content(self, corpus: str, batch: str) -> str:
        return digest([(source, self._digests(corpus).get(source.path)) for source in self._batches[corpus][batch]])

    def _token(self, corpus: str, stage: Stage, batch: str) -> str:
        """It changes when an output is missing, or any file must be read again."""
        files, reading = CorpusFiles(corpus), self._plan.corpora[corpus].reading(self._plan.settings.cache)
        output_of: Callable[[str], Path] = getattr(files, stage)
        outputs = [output_of(document_key(source.id)) for source in self._batches[corpus][batch]]
        retry_if_missing(record := files.batch(stage, batch), outputs)
        return digest([retry_token(record), *(reading_token(output, reading) for output in outputs)])[:16]

    def _hash_sources(self, corpus: str) -> dict[str, str]:
        """Of the files that neither a rule nor a download writes."""
        sources = () if corpus in self._plan.builtin else self._plan.contents[corpus].sources
        return file_digests((each.path for each in sources if not each.url), self._plan.corpora[corpus].max_file_mb)
