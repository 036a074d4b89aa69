"""Every table of a study."""

from trailbench.analysis import comparisons, expense, quality
from trailbench.analysis.failures import corpus_failures, model_failures
from trailbench.analysis.forests import add_forest, by_hops
from trailbench.analysis.generalisation import add_generalisation
from trailbench.analysis.outages import corpus_outages
from trailbench.analysis.reviews import add_reviews
from trailbench.analysis.study import CorpusRun, Study
from trailbench.analysis.texts import compare_texts
from trailbench.analysis.tolerances import by_tolerance
from trailbench.analysis.trees import routing, tree_quality
from trailbench.analysis.unseen import check_unseen
from trailbench.judging.reviews import Reviews, subject_of
from trailbench.layout import experiment_figures
from trailbench.models.prices import runs_here, token_price
from trailbench.records.tables import EXPERIMENT_TABLES, CorpusRow, ModelRow, Tables
from trailbench.storage import digest, read_json


def build_tables(study: Study) -> Tables:
    tables = Tables(models=[_model(study, role) for role in study.usage])
    for run in study.runs:
        tables.corpora.append(_corpus(run, study.reviews))
        for system in run.outcomes:
            tables.accuracy.append(quality.accuracy(run, system))
            tables.evidence.append(quality.evidence(run, system))
            tables.verdicts += quality.verdicts(run, system)
            tables.tokens.append(expense.tokens(run, system))
            tables.cost.append(expense.cost(run, system))
            tables.latency.append(expense.latency(run, system))
        tables.retrieval += [quality.retrieval(run, system) for system in run.retrievals]
        tables.questions += quality.winners(run)
        tables.indexing += expense.indexing(run)
        tables.outages += corpus_outages(run)
        add_forest(run, tables)
        outages = any(row.corpus == run.name for row in tables.outages)
        tables.break_even += [] if outages else expense.break_even(run, tables.cost)
        tables.paired += (pairs := [] if outages else comparisons.paired_tests(run))
        tables.differences += [] if outages else comparisons.differences(run)
        tables.routing += routing(run)
        trees, tree_failures = tree_quality(run)
        tables.trees += trees
        tables.failures += [*corpus_failures(run, pairs), *tree_failures]
        tables.hops += by_hops(run)
        tables.tolerances += by_tolerance(run) if run.corpus.format == "officeqa" else []
        tables.failures += check_unseen(run) if run.corpus.role == "unseen" else []
    add_reviews(study, tables)
    if not tables.outages:
        add_generalisation(study, tables)
        tables.texts += compare_texts(study)
    tables.failures += model_failures(study)
    return tables


def add_experiment(tables: Tables, name: str) -> None:
    found = read_json(experiment_figures(name), Tables)
    for table in (*EXPERIMENT_TABLES[name], "failures", "outages"):
        getattr(tables, table).extend(getattr(found, table))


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
        sha256=digest([[(listed.id, listed.sha256) for listed in documents], list(run.questions.values())]),
        role=corpus.role,
        language=corpus.language,
        text=corpus.text,
        model_labelled=sum(
            each.labelled_by == "model" and subject_of(each) not in reviews for each in run.questions.values()
        ),
    )


def _model(study: Study, role: str) -> ModelRow:
    model = getattr(study.settings.models, role)
    if price := token_price(model):
        cached = "" if price.cached_input is None else f", {price.cached_input:g} cached"
        priced = f"USD per million tokens: {price.input:g} in{cached}, {price.output:g} out ({price.date})"
    else:
        priced = f"busy time at {study.settings.machine_usd_per_hour:g} USD an hour" if runs_here(model) else "no price"
    served = ", ".join(study.usage[role].served)
    return ModelRow(role, model.name, model.backend, model.revision or "not pinned", served, priced)
