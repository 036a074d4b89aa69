"""Plain text against structured, where a run has both with all else equal."""

from collections.abc import Iterator
from itertools import product

from trailbench.analysis.quality import mean
from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome, Study, total
from trailbench.stats import Sample, compare


@table("texts")
class TextRow(SystemRow):
    plain_correct: int
    structured_correct: int
    p: float
    plain_any_gold: int
    structured_any_gold: int
    plain_tokens: float | None
    structured_tokens: float | None
    plain_ingest_seconds: float
    structured_ingest_seconds: float
    plain_ingest_usd: float | None
    structured_ingest_usd: float | None


def compare_texts(study: Study) -> Iterator[TextRow]:
    for plain, structured in product(study.runs, repeat=2):
        if plain.corpus.text == "plain" and structured.corpus == plain.corpus.model_copy(update={"text": "structured"}):
            for system in plain.outcomes:
                others = {each.question.id: each for each in structured.attempted(system)}
                if pairs := [
                    (each, others[each.question.id]) for each in plain.attempted(system) if each.question.id in others
                ]:
                    yield _row(plain, structured, system, pairs)


def _row(plain: CorpusRun, structured: CorpusRun, system: str, pairs: list[tuple[Outcome, Outcome]]) -> TextRow:
    sides, leads = list(zip(*pairs, strict=True)), [b.correct - a.correct for a, b in pairs]
    right = [sum(each.correct for each in side) for side in sides]
    found = [sum(bool(each.gold_read[0]) for each in side) for side in sides]
    tokens = [mean(each.tokens for each in side) for side in sides]
    (plain_seconds, plain_usd), (seconds, usd) = _ingest(plain, system), _ingest(structured, system)
    return TextRow(
        plain.name,
        system,
        len(pairs),
        right[0],
        right[1],
        compare([Sample(leads, [plain.clusters[each.question.id] for each in sides[0]])])[0].p,
        found[0],
        found[1],
        tokens[0],
        tokens[1],
        plain_seconds,
        seconds,
        plain_usd,
        usd,
    )


def _ingest(run: CorpusRun, system: str) -> tuple[float, float | None]:
    """The seconds and dollars of extraction, and of the system's indexes."""
    builds, extracting = (
        [run.indexes[name] for name in run.indexes_of[system]],
        sum(each.seconds for each in run.manifest.documents),
    )
    working = extracting + sum(build.seconds for build in builds)
    usd = total([working / 3600 * run.settings.machine_usd_per_hour, *map(run.index_usd, run.indexes_of[system])])
    return working + sum(used.busy_seconds for build in builds for used in build.usage.values()), usd
