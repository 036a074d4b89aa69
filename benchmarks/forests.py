"""How well `locate` and `forest_scout` find evidence, with no language model.

usage: python benchmarks/forests.py DATA_FOLDER WORK_FOLDER

DATA_FOLDER holds 2wiki/ and linked-notes/. WORK_FOLDER keeps the run, so that a second is quick.
"""

import contextlib
import sys
from pathlib import Path
from typing import Any

from harness import EIGHT_PASSAGES, snakemake, verdict
from trailbench.analysis.locating import measure_locator
from trailbench.config.loading import load_settings
from trailbench.config.roles import Runtime
from trailbench.datasets.questions.validation import read_questions
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.records.answers import Query, Retrieval
from trailbench.records.documents import Manifest
from trailbench.records.gold import Question
from trailbench.storage import read_json, read_lines

SYSTEMS = ["bm25", "forest_scout"]


def all_evidence(corpus: str, questions: list[Question], label: str) -> float:
    """The scout's share of questions with all their evidence among the first 8 pages read."""
    for system in SYSTEMS:
        read = {line.id: line.read[:8] for line in read_lines(CorpusFiles(corpus).retrieval(system), Retrieval)}
        found = sum(set(each.evidence or []) <= set(read[each.id]) for each in questions)
        print(f"  {label}, {system}: {found}/{len(questions)}")
    return found / len(questions)


def measure(notes: Path) -> None:
    wiki = all_evidence("wiki", read_lines(CorpusFiles("wiki").questions, Question), "2wiki")
    verdict("forest_scout on 2wiki", f"{wiki:.2f}", "0.90", wiki >= 0.9)
    files = CorpusFiles("notes")
    documents = {listed.id for listed in read_json(files.manifest, Manifest).documents}
    sets = {
        name: read_questions(notes / f"questions-{name}.jsonl", documents) for name in ("mixed", "forks", "multihop")
    }
    shares = {name: all_evidence("notes", questions, f"linked-notes, {name}") for name, questions in sets.items()}
    verdict("forest_scout on multi-hop notes", f"{shares['multihop']:.2f}", "7/11", shares["multihop"] >= 7 / 11)
    generated = [each for each in read_lines(CorpusFiles("builtin").questions, Question) if each.hops]
    all_evidence("builtin", generated, "generated multi-hop")
    settings = load_settings({"preset": "cpu"})
    embedder = Models(Runtime(cache=str(settings.cache))).embedder(settings.models.embedding)
    asked = [(Query(each.id, each.question, None), each.evidence or []) for each in sets["mixed"]]
    for mode in ("flat", "fused", "weighted"):
        row = measure_locator(files, mode, embedder, asked)
        recalls = f"recall@1 {row.recall_at_1:.3f}, @3 {row.recall_at_3:.3f}, @5 {row.recall_at_5:.3f}"
        print(f"  locate, {mode}: {recalls}, MRR {row.mrr:.3f}")
    verdict("locate, recall@5", f"{row.recall_at_5:.2f}", "1.00", row.recall_at_5 == 1)
    verdict("locate, MRR", f"{row.mrr:.3f}", "0.90", row.mrr >= 0.9)


def corpora_of(data: Path, work: Path) -> dict[str, Any]:
    wiki, notes = data / "2wiki", data / "linked-notes"
    work.mkdir(parents=True, exist_ok=True)
    (work / "notes.jsonl").write_text("\n".join(path.read_text() for path in sorted(notes.glob("questions-*.jsonl"))))
    folder = {"format": "folder", "scope": "corpus"}
    return {
        "wiki": {**folder, "documents": str(wiki / "documents"), "questions": str(wiki / "questions.jsonl")},
        "notes": {**folder, "documents": str(notes / "documents"), "questions": "notes.jsonl"},
        "builtin": {"companies": 4, "years": 2, "pages": 12, "questions": 8, "multihop": 66, "scope": "corpus"},
    }


def main(data: Path, work: Path) -> None:
    corpora = corpora_of(data, work)
    config = {"evaluate": list(corpora), "corpora": corpora, "systems": SYSTEMS}
    snakemake(work, config | EIGHT_PASSAGES, "retrieval", str(CorpusFiles("notes").passport_vectors))
    with contextlib.chdir(work):
        measure(data / "linked-notes")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
