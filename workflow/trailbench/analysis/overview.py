"""The corpora and the models of a study."""

from collections.abc import Iterator

from msgspec import Struct, to_builtins

from trailbench.analysis.rows import ModelName, ModelNames, Name, Revision, table
from trailbench.analysis.study import CorpusRun, Study
from trailbench.judging.reviews import Reviews, subject_of
from trailbench.models.billing.prices import runs_here, token_price
from trailbench.records.gold import Question
from trailbench.storage import digest


@table("corpora")
class CorpusRow(Struct):
    corpus: Name
    format: Name
    scope: Name
    documents: int
    pages: int
    questions: int
    compared: int
    sha256: Name
    role: Name = "development"
    language: Name = "english"
    text: Name = "plain"
    model_labelled: int = 0
    """Questions that a model wrote, and no person has reviewed."""
    claim: Name = "these_documents"
    clusters: int | None = None
    """Among the questions compared: the units of every test."""
    baseline: Name = ""


@table("models")
class ModelRow(Struct):
    role: Name
    name: ModelName
    backend: Name
    revision: Revision
    served: ModelNames
    priced: str


def overview(study: Study) -> Iterator[CorpusRow | ModelRow]:
    yield from (_corpus(run, study.reviews) for run in study.runs)
    yield from (_model(study, role) for role in study.usage)


def _corpus(run: CorpusRun, reviews: Reviews) -> CorpusRow:
    corpus, documents = run.corpus, run.manifest.documents
    return CorpusRow(
        run.name,
        corpus.format,
        corpus.scope,
        documents=len(documents),
        pages=sum(listed.pages for listed in documents),
        questions=len(run.questions),
        compared=len(next(iter(run.outcomes.values()))),
        sha256=digest(
            [[(listed.id, listed.sha256) for listed in documents], list(map(_hashed, run.questions.values()))]
        ),
        role=corpus.role,
        language=corpus.language,
        text=corpus.text,
        model_labelled=sum(
            each.labelled_by == "model" and subject_of(each) not in reviews for each in run.questions.values()
        ),
        claim=run.claim,
        clusters=len({run.clusters[each.question.id] for every in run.outcomes.values() for each in every}),
        baseline=run.baseline or "",
    )


def _hashed(question: Question) -> dict[str, object]:
    """Columns that only slice the results are no part of a corpus's hash."""
    return {key: value for key, value in to_builtins(question).items() if key != "columns"}


def _model(study: Study, role: str) -> ModelRow:
    model = study.models[role]
    if price := token_price(model):
        cached = "" if price.cached_input is None else f", {price.cached_input:g} cached"
        priced = f"USD per million tokens: {price.input:g} in{cached}, {price.output:g} out ({price.date})"
    else:
        priced = f"busy time at {study.settings.machine_usd_per_hour:g} USD an hour" if runs_here(model) else "no price"
    served = ", ".join(study.usage[role].served)
    return ModelRow(role, model.name, model.backend, model.revision or "not pinned", served, priced)
