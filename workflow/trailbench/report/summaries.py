"""What the figures of each corpus allow the report's opening to say."""

from dataclasses import dataclass

from trailbench.analysis.decisions import DecisionRow
from trailbench.analysis.leaderboard import LeaderboardRow
from trailbench.analysis.outages import is_incomplete
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.quality import EvidenceRow
from trailbench.analysis.rows import Tables
from trailbench.stats.power import least_clusters

# Below this, an accuracy near a half is not known to within ten points either way.
SMALL_SAMPLE = 100


@dataclass(frozen=True)
class CorpusSummary:
    """The rows of one corpus that the opening and the console are worded from."""

    corpus: CorpusRow
    rows: list[LeaderboardRow]
    """The ranking, from the most accurate, with the controls."""
    decision: DecisionRow | None
    evidence: list[EvidenceRow]
    incomplete: bool

    @property
    def has_no_gold(self) -> bool:
        """Whether the ranking counts answers that have no gold answer."""
        return self.corpus.ranked_by != "accuracy"

    @property
    def measure(self) -> str:
        """What the ranking is by, as a column's heading."""
        if not self.has_no_gold:
            return "Accuracy"
        return f"Correct, or {self.corpus.ranked_by}" if self.corpus.with_gold else self.corpus.ranked_by.capitalize()

    @property
    def basis(self) -> str:
        """Say in whole sentences what counts as right, where that is not simply the gold answer."""
        corpus = self.corpus
        if not self.has_no_gold:
            return ""
        if corpus.with_gold:
            start = f"{corpus.with_gold:,} of the {corpus.compared:,} questions have a gold answer. For the others,"
        else:
            start = "There are no gold answers, so"
        complete = "it has most of the key points in what all the systems read"
        if corpus.ranked_by == "complete":
            rest = "Whether its own passages support it does not count, since that is not known of every system."
            return f"{start} an answer counts as right if it is complete: {complete}. {rest}"
        return f"{start} an answer counts as right if it is complete ({complete}) and supported by its own passages."

    @property
    def candidates(self) -> list[LeaderboardRow]:
        """The ranking without the controls."""
        return [row for row in self.rows if not row.control]

    @property
    def best(self) -> list[str]:
        """The systems that are not shown to be worse than another."""
        return [row.system for row in self.rows if row.could_be_best]

    @property
    def focus(self) -> LeaderboardRow:
        """The system chosen, or else the one in front."""
        chosen = [row for row in self.candidates if self.decision and row.system == self.decision.choice]
        return (chosen or self.candidates)[0]

    @property
    def too_few_documents(self) -> bool:
        """Whether the claim is about similar documents, and no test is possible with so few."""
        return self.corpus.claim == "similar_documents" and (self.corpus.clusters or 0) < least_clusters()


def summary_of(tables: Tables, corpus: CorpusRow) -> CorpusSummary:
    """Gather a corpus's rows from the tables."""
    name = corpus.corpus
    return CorpusSummary(
        corpus,
        [row for row in tables[LeaderboardRow] if row.corpus == name],
        next((row for row in tables[DecisionRow] if row.corpus == name), None),
        [row for row in tables[EvidenceRow] if row.corpus == name and row.questions],
        is_incomplete(tables, name),
    )
