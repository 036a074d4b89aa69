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
