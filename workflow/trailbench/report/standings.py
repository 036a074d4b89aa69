"""What the figures of each corpus allow the report's opening to say."""

from collections import defaultdict
from dataclasses import dataclass

from trailbench.analysis.comparisons import PairRow
from trailbench.analysis.expense import CostRow
from trailbench.analysis.outages import is_incomplete
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.quality import AccuracyRow, EvidenceRow
from trailbench.analysis.rows import Tables

# Below this, an accuracy near a half is not known to within ten points either way.
SMALL_SAMPLE = 100


@dataclass(frozen=True)
class Standing:
    """All but `controls` is of the systems that compete."""

    corpus: CorpusRow
    controls: list[AccuracyRow]
    scored: list[AccuracyRow]
    """From the least accurate."""
    priced: list[CostRow]
    """From the cheapest."""
    evidence: list[EvidenceRow]
    pairs: list[PairRow]
    incomplete: bool = False

    @property
    def beaten(self) -> dict[str, list[str]]:
        """Whom each system beat in a paired test, after Holm's correction."""
        beaten = defaultdict(list)
        for pair in (pair for pair in self.pairs if pair.conclusive):
            ahead, behind = (pair.system_a, pair.system_b) if pair.difference > 0 else (pair.system_b, pair.system_a)
            beaten[ahead].append(behind)
        return dict(sorted(beaten.items(), key=lambda item: -len(item[1])))

    @property
    def winner(self) -> str | None:
        return next((system for system, others in self.beaten.items() if len(others) == len(self.scored) - 1), None)


def standing(tables: Tables, corpus: CorpusRow) -> Standing:
    name = corpus.corpus
    if is_incomplete(tables, name):
        return Standing(corpus, [], [], [], [], [], incomplete=True)
    controls = {row.system for row in tables[AccuracyRow] if row.control}
    scored = [row for row in tables[AccuracyRow] if row.corpus == name and row.questions]
    priced = [row for row in tables[CostRow] if row.corpus == name and row.usd_per_1000 is not None]
    return Standing(
        corpus,
        controls=[row for row in scored if row.system in controls],
        scored=sorted((row for row in scored if row.system not in controls), key=lambda row: row.accuracy or 0),
        priced=sorted((row for row in priced if row.system not in controls), key=lambda row: row.usd_per_1000 or 0),
        evidence=[
            row for row in tables[EvidenceRow] if row.corpus == name and row.questions and row.system not in controls
        ],
        pairs=[row for row in tables[PairRow] if row.corpus == name and row.family == "systems"],
    )
