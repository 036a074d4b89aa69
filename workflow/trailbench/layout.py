"""Where a run keeps its files, relative to the working folder. Rules pass wildcards through the same functions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

RESULTS = Path("results")
TABLES = RESULTS / "tables"
REPORT = RESULTS / "report.md"
HTML_REPORT = RESULTS / "report.html"
REPORT_PAGES = RESULTS / "report.pages"
STAGES = RESULTS / ".stages"
ANSWER_STORE = STAGES / "answers"
ENDPOINTS_ASKED = STAGES / "endpoints_asked"
FIGURES = STAGES / "tables.json"
MADE_FROM = STAGES / "made_from.json"
UNFINISHED = STAGES / "unfinished"
CURVES = RESULTS / "convergence.svg"
LEDGER = Path("ledger.jsonl")
CONFIG = Path("trailbench.yaml")
LOGS = RESULTS / "logs"
RUNTIME = Path(".snakemake") / "trailbench"
FAILED_ANSWERS = RUNTIME / "failed_answers"
FILE_DIGESTS = RUNTIME / "digests.json"


def experiment_figures(name: str) -> Path:
    """Return the file that holds an experiment's tables."""
    return STAGES / f"tables-{name}.json"


def experiment_report(name: str) -> Path:
    """Return the file that holds an experiment's part of the report."""
    return RESULTS / f"{name}.md"


def document_key(document: str) -> str:
    """Escape a document's id for use in a file name. Snakemake would read braces as a wildcard."""
    return re.sub(r"[%{}\x00-\x1f]", lambda match: f"%{ord(match[0]):02X}", document)


@dataclass(frozen=True)
class CorpusFiles:
    """The paths of one corpus's files. The classes in `records` say what each holds."""

    corpus: str
    folder: Path | None = None
    """The folder of an index that is outside any study."""
    variant_folders: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The folder of each index that was built with a variant's settings, by the index's name."""

    def _home(self, index: str) -> Path:
        """Return the folder that holds an index's files."""
        if index in self.variant_folders:
            return self.root / "variants" / self.variant_folders[index]
        return self.root

    @property
    def root(self) -> Path:
        return self.folder or RESULTS / self.corpus

    @property
    def settings(self) -> Path:
        return self.root / "settings.json"

    @property
    def generated(self) -> Path:
        return self.root / "generated"

    @property
    def manifest(self) -> Path:
        return self.root / "documents.json"

    @property
    def questions(self) -> Path:
        return self.root / "questions.jsonl"

    @property
    def queries(self) -> Path:
        return self.root / "queries.jsonl"

    @property
    def gold_pages(self) -> Path:
        return self.root / "gold_pages.json"

    @property
    def chunks(self) -> Path:
        return self._home("chunks") / "chunks.jsonl"

    @property
    def vectors(self) -> Path:
        return self._home("vectors") / "vectors.npy"

    @property
    def database(self) -> Path:
        return self.root / "tables.sqlite"

    @property
    def forest(self) -> Path:
        return self.root / "forest.sqlite"

    @property
    def forest_stats(self) -> Path:
        return self.root / "forest.json"

    @property
    def passport_vectors(self) -> Path:
        return self._home("passports") / "passports.npy"

    @property
    def locating(self) -> Path:
        return self.root / "locate.jsonl"

    @property
    def candidates(self) -> Path:
        return self.root / "synthesis" / "candidates.jsonl"

    @property
    def accepted_questions(self) -> Path:
        return self.root / "synthesis" / "accepted.jsonl"

    @property
    def synthetic_questions(self) -> Path:
        return self.root / "synthesis" / "questions.jsonl"

    @property
    def learned(self) -> Path:
        """What `trailbench serve` has learned. It outlives results/, and no run reads it."""
        return Path("trails") / f"{self.corpus}.jsonl"

    @property
    def own_trails(self) -> Path:
        """The same for an index that is outside any study."""
        return self.root / "learned-trails.jsonl"

    @property
    def writes(self) -> Path:
        """The journal of what agents have written. A study's outlives results/, and no run reads it."""
        if self.root.parent.name == RESULTS.name:
            return self.root.parent.with_name("writes") / f"{self.root.name}.jsonl"
        return self.root / "writes.jsonl"

    def index(self, name: str) -> Path:
        return self._home(name) / "indexes" / f"{name}.json"

    def batch(self, stage: str, name: str) -> Path:
        """The record of a job that wrote `pages` or `outline` for some files."""
        return self.root / "batches" / stage / f"{name}.json"

    def pages(self, key: str) -> Path:
        return self.root / "pages" / f"{key}.json"

    def outline(self, key: str) -> Path:
        return self.root / "outlines" / f"{key}.json"

    def tree(self, document: str) -> Path:
        return Path(f"{self.root}/trees/{document}.json")

    def calibration(self, grader: str) -> Path:
        return self.root / "calibration" / f"{grader}.jsonl"

    def trails(self, system: str) -> Path:
        return self.root / "trails" / f"{system}.jsonl"

    def retrieval(self, system: str) -> Path:
        return self.root / "retrieval" / f"{system}.jsonl"

    def answers(self, system: str) -> Path:
        return self.root / "answers" / f"{system}.jsonl"

    def import_notes(self, system: str) -> Path:
        """What could not be used of the answers of a team's own system."""
        return self.root / "imports" / f"{system}.jsonl"

    def judgments(self, system: str) -> Path:
        return self.root / "judgments" / f"{system}.jsonl"

    def scores(self, system: str) -> Path:
        return self.root / "scores" / f"{system}.jsonl"
