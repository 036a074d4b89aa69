"""Plain text against structured, where a run has both with all else equal."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from trailbench.analysis.aggregates import by_question, mean
from trailbench.analysis.costs import total
from trailbench.analysis.rows import Count, SystemRow, table
from trailbench.analysis.study import CorpusRun, Study
from trailbench.stats import Sample, compare

if TYPE_CHECKING:
    from pandas import DataFrame


@table("texts")
class TextRow(SystemRow):
    """One system's results on plain and on structured text."""

    plain_correct: Count
    structured_correct: Count
    p: float
    plain_any_gold: Count
    structured_any_gold: Count
    plain_tokens: float | None
    structured_tokens: float | None
    plain_ingest_seconds: float
    structured_ingest_seconds: float
    plain_ingest_usd: float | None
    structured_ingest_usd: float | None


def compare_texts(study: Study) -> Iterator[TextRow]:
    """Yield a row for each system, for each corpus that is in the study as both plain and structured text."""
    for plain, structured in product(study.runs, repeat=2):
        if plain.corpus.text != "plain" or structured.corpus != plain.corpus.model_copy(update={"text": "structured"}):
            continue
        for system in plain.outcomes:
            both = plain.rows(system).merge(structured.rows(system), on=["id", "repeat"], suffixes=("", "_structured"))
            if len(both):
                yield _row(plain, structured, system, both)


def _row(plain: CorpusRun, structured: CorpusRun, system: str, both: "DataFrame") -> TextRow:
    """Compare one system's answers to the same questions, whose rows stand side by side in `both`."""
    leads = by_question(both, both.correctness_structured.fillna(0) - both.correctness.fillna(0))
    (test,) = compare([Sample(list(leads.values()), [plain.clusters[question_id] for question_id in leads])])
    plain_seconds, plain_usd = _ingest(plain, system)
    structured_seconds, structured_usd = _ingest(structured, system)
    return TextRow(
        plain.name,
        system,
        len(leads),
        plain_correct=plain.count(both.correctness),
        structured_correct=plain.count(both.correctness_structured),
        p=test.p,
        plain_any_gold=plain.count(both.any_gold),
        structured_any_gold=plain.count(both.any_gold_structured),
        plain_tokens=mean(both.tokens),
        structured_tokens=mean(both.tokens_structured),
        plain_ingest_seconds=plain_seconds,
        structured_ingest_seconds=structured_seconds,
        plain_ingest_usd=plain_usd,
        structured_ingest_usd=structured_usd,
    )


def _ingest(run: CorpusRun, system: str) -> tuple[float, float | None]:
    """Return the seconds and the dollars of extracting the pages and building a system's indexes."""
    builds = [run.indexes[name] for name in run.indexes_of[system]]
    extracting = sum(document.seconds for document in run.manifest.documents)
    outside_models = extracting + sum(build.seconds for build in builds)
    in_models = sum(used.busy_seconds for build in builds for used in build.usage.values())
    machine_usd = outside_models / 3600 * run.settings.machine_usd_per_hour
    return outside_models + in_models, total([machine_usd, *map(run.index_usd, run.indexes_of[system])])
