"""The rows of the report's tables. Each field of `Tables` is one CSV file, and None is an empty cell."""

from typing import Literal

from msgspec import Struct, field

from trailbench.records.stored import Stored


class CorpusRow(Struct):
    corpus: str
    format: str
    scope: str
    documents: int
    pages: int
    questions: int
    compared: int
    sha256: str
    role: str = "development"
    language: str = "english"
    text: str = "plain"
    model_labelled: int = 0
    """Questions that a model wrote, and no person has reviewed."""


class SystemRow(Struct):
    corpus: str
    system: str
    questions: int


class AccuracyRow(SystemRow):
    correct: int
    incorrect: int
    refused: int
    unjudged: int
    errors: int
    not_attempted: int
    accuracy: float | None
    low: float | None
    high: float | None
    unfinished: int = 0
    """Questions that an outage left unanswered or unjudged. While there are any, the figures are no result."""


class RetrievalRow(SystemRow):
    any_gold: int
    all_gold: int
    any_rate: float | None
    any_low: float | None
    any_high: float | None
    all_rate: float | None
    pages_read: float | None
    tokens_read: float | None
    right_document: int | None = None
    right_document_first: int | None = None


class EvidenceRow(RetrievalRow, kw_only=True):
    right_with_gold: int
    wrong_with_gold: int
    right_without_gold: int
    wrong_without_gold: int


class TokensRow(SystemRow):
    calls: float | None
    hops: float | None
    prompt_tokens: float | None
    median_prompt_tokens: float | None
    cached_tokens: float | None
    completion_tokens: float | None
    tokens_per_correct: float | None


class CostRow(SystemRow):
    usd_per_1000: float | None
    usd_per_1000_discounted: float | None
    usd_per_correct: float | None
    usd_per_correct_discounted: float | None
    indexing_usd: float | None


class BreakEvenRow(Struct):
    corpus: str
    system: str
    cheaper_than: str
    after_questions: int


class IndexingRow(Struct):
    corpus: str
    stage: str
    items: int
    tokens: int
    seconds: float
    usd: float | None


class LatencyRow(SystemRow):
    median_seconds: float | None
    p95_seconds: float | None
    concurrency: float | None
    timed_alone: int
    median_seconds_alone: float | None


class PairRow(Struct):
    corpus: str
    family: str
    system_a: str
    system_b: str
    questions: int
    only_a: int
    only_b: int
    difference: float
    p: float
    p_holm: float
    detectable: float | None
    conclusive: bool


class DifferenceRow(Struct):
    corpus: str
    system_a: str
    system_b: str
    measure: str
    questions: int
    difference: float
    low: float | None
    high: float | None


class QuestionRow(Struct):
    corpus: str
    id: str
    question: str
    won_by: str
    lost_by: str


class VerdictRow(Struct):
    corpus: str
    system: str
    id: str
    status: str
    verdict: str
    any_gold: bool | None
    all_gold: bool | None
    graded: bool = True
    """It counts towards accuracy."""
    hops: int | None = None
    tokens: int = 0
    by: str = ""
    judge_status: str = "ok"


class TreeRow(Struct):
    corpus: str
    document: str
    pages: int
    nodes: int
    generated_titles: int
    pages_in_nodes_over_5: int
    blind_pages: int
    blind_share: float


class RoutingRow(SystemRow):
    split: str
    correct: int
    best_possible: int | None


class ForestRow(Struct):
    corpus: str
    nodes: int
    within_contract: int
    by_author: int
    extracted: int
    by_model: int
    fallbacks: int
    broken_links: int


class LinksRow(Struct):
    corpus: str
    kind: str
    confidence: float
    links: int


class IngestRow(Struct):
    corpus: str
    document: str
    seconds: float


class LocateRow(Struct):
    corpus: str
    mode: str
    questions: int
    recall_at_1: float
    recall_at_3: float
    recall_at_5: float
    mrr: float
    p95_seconds: float | None
    error: str | None
    used: bool = False
    """By this run's systems."""


class HopsRow(SystemRow):
    hops: int
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None
    all_gold: int
    tokens_per_correct: float | None
    against_iterative: float | None


class ConvergenceRow(Struct):
    corpus: str
    system: str
    arm: str
    split: str
    number: int = field(name="pass")
    hops: float
    low: float | None
    high: float | None
    searches: float
    floor: float
    tokens: float
    accuracy: float
    questions: int
    signal: str


class TrailEffectRow(SystemRow):
    arm: str
    split: str
    cold_hops: float
    last_hops: float
    cold_searches: float
    last_searches: float
    fall: float
    fall_low: float | None
    fall_high: float | None
    control_fall: float
    control_low: float | None
    control_high: float | None
    cold_accuracy: float
    last_accuracy: float
    cold_tokens: float
    last_tokens: float
    floor: float
    headroom: float
    right_to_wrong: int
    right_at_first: int
    """Of all splits: the questions that could have gone from right to wrong."""


class RegressionRow(Struct):
    corpus: str
    system: str
    arm: str
    split: str
    seed: int
    id: str
    control_too: bool
    trails: str


class CalibrationRow(Struct):
    grader: str
    answers: int
    decided: int
    coverage: float | None
    agreement: float | None
    low: float | None
    high: float | None
    kappa: float | None


class ConfusionRow(Struct):
    grader: str
    label: str
    correct: int
    incorrect: int
    refused: int
    unjudged: int


class SynthesisRow(Struct):
    corpus: str
    wanted: int
    attempts: int
    accepted: int
    approved: int
    rejected: int
    tokens: int


class FunnelRow(Struct):
    corpus: str
    stage: str
    entered: int
    rejected: int
    reasons: str


class SolverRow(SystemRow):
    model: str
    seed: int | None
    agreed: int
    errors: int


class ReviewedRow(SystemRow):
    judged_correct: int
    judged_accuracy: float | None
    reviewed: int
    kept: int
    """The questions, less those that a person rejected."""
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None


class ChangeRow(Struct):
    corpus: str
    system: str
    id: str
    judged: str
    reviewed: str
    by: str
    note: str


class ToleranceRow(SystemRow):
    tolerance: float
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None


class GeneralisationRow(SystemRow):
    measure: str
    development_questions: int
    development: float
    unseen: float
    drop: float
    low: float
    high: float


class RankingRow(Struct):
    corpus: str
    measure: str
    pairs: int
    kept: int
    swapped: int
    holds: bool | None
    which: str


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


Outcome = Literal["met", "not met", "inconclusive", "not measured"]


class CriterionRow(Struct):
    id: str
    claim: str
    corpus: str
    system: str
    outcome: Outcome
    figure: float | None
    low: float | None
    high: float | None
    questions: int | None
    comparison: str
    threshold: float
    least_questions: int
    source: str
    version: str
    independent: bool
    note: str


class FailureRow(Struct, frozen=True):
    corpus: str
    kind: str
    system: str
    subject: str
    detail: str


class OutageRow(Struct):
    corpus: str
    stage: str
    system: str
    kind: str
    count: int


class ModelRow(Struct):
    role: str
    name: str
    backend: str
    revision: str
    served: str
    priced: str


class Tables(Stored):
    corpora: list[CorpusRow] = []
    accuracy: list[AccuracyRow] = []
    evidence: list[EvidenceRow] = []
    retrieval: list[RetrievalRow] = []
    tokens: list[TokensRow] = []
    cost: list[CostRow] = []
    indexing: list[IndexingRow] = []
    break_even: list[BreakEvenRow] = []
    latency: list[LatencyRow] = []
    paired: list[PairRow] = []
    differences: list[DifferenceRow] = []
    questions: list[QuestionRow] = []
    verdicts: list[VerdictRow] = []
    trees: list[TreeRow] = []
    routing: list[RoutingRow] = []
    forests: list[ForestRow] = []
    links: list[LinksRow] = []
    ingest: list[IngestRow] = []
    locate: list[LocateRow] = []
    hops: list[HopsRow] = []
    convergence: list[ConvergenceRow] = []
    trail_effects: list[TrailEffectRow] = []
    regressions: list[RegressionRow] = []
    calibration: list[CalibrationRow] = []
    confusion: list[ConfusionRow] = []
    synthesis: list[SynthesisRow] = []
    funnel: list[FunnelRow] = []
    solvers: list[SolverRow] = []
    reviewed: list[ReviewedRow] = []
    review_changes: list[ChangeRow] = []
    tolerances: list[ToleranceRow] = []
    generalisation: list[GeneralisationRow] = []
    ranking: list[RankingRow] = []
    texts: list[TextRow] = []
    criteria: list[CriterionRow] = []
    failures: list[FailureRow] = []
    models: list[ModelRow] = []
    outages: list[OutageRow] = []


EXPERIMENT_TABLES = {
    "trails": ["convergence", "trail_effects", "regressions"],
    "calibration": ["calibration", "confusion"],
    "synthesis": ["synthesis", "funnel", "solvers"],
}
"""Each experiment writes its own, so that it can be run without the main comparison."""
TABLE_NAMES = [
    name
    for name in Tables.__struct_fields__
    if name != "version" and not any(name in names for names in EXPERIMENT_TABLES.values())
]
