"""What a bundle holds. Add fields with defaults; any other change needs a new version."""

from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, Struct

from trailbench.errors import is_outage
from trailbench.layout import STAGES
from trailbench.records.stored import Stored

RUN_BUNDLE = STAGES / "bundle.zip"
"""The job that writes the tables also writes this bundle, so it describes the run that made them."""

Row = dict[str, Any]
"""A row of a table, by column."""

# A bundle may be a stranger's, so the amounts that are tested have a bound.
_LARGEST = 10**12


class CorpusHashes(Struct):
    """The hash of each document and question of a corpus, by its public id."""

    documents: dict[str, str]
    questions: dict[str, str]
    asked: dict[str, float] = {}
    """When each live system was first asked in this run, in seconds since 1970."""


class Provenance(Stored):
    """What a run was made from, as `bundle.json` holds it. Its version is that of the whole bundle."""

    date: str
    commit: str
    hardware: str
    software: dict[str, str]
    code: dict[str, str]
    resources: dict[str, str]
    corpora: dict[str, CorpusHashes]
    tables: list[str]
    withheld: list[str]
    """The run's tables and columns that are not in the bundle."""
    outdated: str | None = None
    """Why the tables were no longer current when they were packed, if they were not."""


class BundledResult(Struct):
    """The columns of `verdicts.csv` that are compared."""

    corpus: str
    system: str
    id: str
    status: str
    verdict: str
    graded: bool
    tokens: Annotated[int, Meta(ge=0, le=_LARGEST)] | None = None
    any_gold: bool | None = None
    all_gold: bool | None = None
    billed_usd: Annotated[float, Meta(ge=0, le=_LARGEST)] | None = None
    judge_status: str = "ok"
    cluster: int | None = None
    repeat: int = 1

    @property
    def correct(self) -> bool:
        return self.verdict == "correct"

    @property
    def left_out(self) -> bool:
        """Say whether the question does not count, because the system needs gold pages and it has none."""
        return self.status == "no_gold_pages" and not self.graded

    @property
    def unfinished(self) -> bool:
        """Say whether an outage stopped the answer or its judging."""
        return is_outage(self.status) or is_outage(self.judge_status)


@dataclass(frozen=True)
class Bundle:
    """A bundle that has been read. `results` holds the rows of its table of verdicts, parsed."""

    provenance: Provenance
    config: dict[str, Any]
    tables: dict[str, list[Row]]
    results: list[BundledResult]
