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
    """One corpus's size and settings."""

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
    """The number of clusters among the questions compared. They are the units of every test."""
    baseline: Name = ""
    with_gold: int | None = None
    """The questions compared that have a gold answer."""
    ranked_by: Name = "accuracy"
    """What an answer with no gold answer must be to count as right: `complete and supported` or `complete`. It is
    `accuracy` where only those with a gold answer count."""
    repeats: int = 1


@table("models")
class ModelRow(Struct):
    """The model in one role, and how it is priced."""

    role: Name
    name: ModelName
    backend: Name
    revision: Revision
    served: ModelNames
    priced: str


def overview(study: Study) -> Iterator[CorpusRow | ModelRow]:
    """Yield a row for each corpus, and for each model that was used."""
    yield from (_corpus(run, study.reviews) for run in study.runs)
    yield from (_model(study, role) for role in study.usage)


def _corpus(run: CorpusRun, reviews: Reviews) -> CorpusRow:
    corpus = run.corpus
    documents = run.manifest.documents
    questions = list(run.questions.values())
    compared = {outcome.question.id for outcome in run.every_outcome()}
    files = [(listed.id, listed.sha256) for listed in documents]
    by_model = [question for question in questions if question.labelled_by == "model"]
    return CorpusRow(
        run.name,
        corpus.format,
        corpus.scope,
        documents=len(documents),
        pages=sum(listed.pages for listed in documents),
        questions=len(questions),
        compared=len(compared),
        sha256=digest([files, [_hashed_fields(question) for question in questions]]),
        role=corpus.role,
        language=corpus.language,
        text=corpus.text,
        model_labelled=sum(subject_of(question) not in reviews for question in by_model),
        claim=run.claim,
        clusters=len({run.clusters[question_id] for question_id in compared}),
        baseline=run.baseline or "",
        with_gold=sum(run.questions[question_id].answer is not None for question_id in compared),
        ranked_by=run.success.name,
        repeats=run.repeats,
    )


def _hashed_fields(question: Question) -> dict[str, object]:
    """Return the fields of a question that are part of a corpus's hash. Columns that only slice the results are not."""
    fields: dict[str, object] = to_builtins(question)
    del fields["columns"], fields["conversation"]
    # A corpus with no conversations and no filters keeps the hash that it had before there were any.
    for name in ("history", "documents", "where", "own_document", "absent"):
        if not fields[name]:
            del fields[name]
    return fields


def _model(study: Study, role: str) -> ModelRow:
    model = study.models[role]
    price = token_price(model)
    if price:
        cached = "" if price.cached_input is None else f", {price.cached_input:g} cached"
        priced = f"USD per million tokens: {price.input:g} in{cached}, {price.output:g} out ({price.date})"
    elif runs_here(model):
        priced = f"busy time at {study.settings.machine_usd_per_hour:g} USD an hour"
    else:
        priced = "no price"
    served = ", ".join(study.usage[role].served)
    return ModelRow(role, model.name, model.backend, model.revision or "not pinned", served, priced)
