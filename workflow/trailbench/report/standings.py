"""What the figures of each corpus allow the report's opening to say."""

from dataclasses import dataclass

from trailbench.analysis.outages import is_incomplete
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.quality import EvidenceRow
from trailbench.analysis.rows import Tables
from trailbench.analysis.standings import DecisionRow, StandingRow
from trailbench.stats.power import least_clusters

# Below this, an accuracy near a half is not known to within ten points either way.
SMALL_SAMPLE = 100


@dataclass(frozen=True)
class Standing:
    corpus: CorpusRow
    rows: list[StandingRow]
    """From the most accurate, with the controls."""
    decision: DecisionRow | None
    evidence: list[EvidenceRow]
    incomplete: bool

    @property
    def rivals(self) -> list[StandingRow]:
        return [row for row in self.rows if not row.control]

    @property
    def best(self) -> list[str]:
        return [row.system for row in self.rows if row.could_be_best]

    @property
    def focus(self) -> StandingRow:
        """The system chosen, or else the one in front."""
        return next(
            (row for row in self.rivals if self.decision and row.system == self.decision.choice), self.rivals[0]
        )

    @property
    def too_few_documents(self) -> bool:
        return self.corpus.claim == "similar_documents" and (self.corpus.clusters or 0) < least_clusters()


def standing(tables: Tables, corpus: CorpusRow) -> Standing:
    name = corpus.corpus
    return Standing(
        corpus,
        [row for row in tables[StandingRow] if row.corpus == name],
        next((row for row in tables[DecisionRow] if row.corpus == name), None),
        [row for row in tables[EvidenceRow] if row.corpus == name and row.questions],
        is_incomplete(tables, name),
    )
