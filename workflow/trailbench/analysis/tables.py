"""Every table of the main comparison. A new one is a row class and a function that yields it, and an entry here."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from trailbench.analysis import (
    comparisons,
    correction,
    depths,
    expense,
    failures,
    forests,
    outages,
    quality,
    scores,
    trees,
)
from trailbench.analysis.citations import citations
from trailbench.analysis.criteria.outcomes import CriterionRow
from trailbench.analysis.forks import forks
from trailbench.analysis.generalisation import generalisation
from trailbench.analysis.overview import overview
from trailbench.analysis.repeats import consistency
from trailbench.analysis.reviews import reviewed
from trailbench.analysis.rows import Tables, table_names
from trailbench.analysis.slices import slices
from trailbench.analysis.study import CorpusRun, Study
from trailbench.analysis.sweeps import sweeps
from trailbench.analysis.texts import compare_texts
from trailbench.analysis.tolerances import by_tolerance
from trailbench.analysis.unseen import check_unseen

__all__ = ["TABLE_NAMES", "CriterionRow", "build_tables"]

OF_A_SYSTEM: list[Callable[[CorpusRun, str], Struct]] = [
    quality.accuracy,
    quality.evidence,
    quality.diagnoses,
    citations,
    expense.tokens,
    expense.cost,
    expense.latency,
]
OF_A_CORPUS: list[Callable[[CorpusRun], Iterable[Struct]]] = [
    outages.corpus_outages,
    quality.verdicts,
    consistency,
    scores.mean_scores,
    scores.answer_scores,
    quality.retrieval,
    depths.depths,
    quality.winners,
    slices,
    expense.usage,
    expense.indexing,
    failures.corpus_failures,
    trees.routing,
    trees.tree_quality,
    forests.by_hops,
    forks,
    forests.forest_stats,
    by_tolerance,
    check_unseen,
]
# These two lists are left out where an outage has left work undone.
COMPARING_SYSTEMS: list[Callable[[CorpusRun], Iterable[Struct]]] = [
    expense.break_even,
    correction.corrected,
    correction.corrected_means,
    sweeps,
    comparisons.paired_tests,
    scores.paired_scores,
]
COMPARING_CORPORA: list[Callable[[Study], Iterable[Struct]]] = [generalisation, compare_texts]
OF_THE_STUDY: list[Callable[[Study], Iterable[Struct]]] = [
    overview,
    reviewed,
    failures.import_failures,
    failures.model_failures,
]

TABLE_NAMES = table_names("trailbench.analysis")


def build_tables(study: Study) -> Tables:
    """Compute every table but those of the criteria and the experiments."""
    tables = Tables()
    for run in study.runs:
        for system in run.outcomes:
            tables.extend(compute(run, system) for compute in OF_A_SYSTEM)
        for of_corpus in OF_A_CORPUS:
            tables.extend(of_corpus(run))
        if not outages.is_incomplete(tables, run.name):
            for of_corpus in COMPARING_SYSTEMS:
                tables.extend(of_corpus(run))

    if not tables[outages.OutageRow]:
        for of_study in COMPARING_CORPORA:
            tables.extend(of_study(study))
    for of_study in OF_THE_STUDY:
        tables.extend(of_study(study))
    return tables
