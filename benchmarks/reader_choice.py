"""The candidates for the cpu preset's reader, given the gold pages and given what `hybrid` finds.

usage: python benchmarks/reader_choice.py DATA_FOLDER WORK_FOLDER
"""

import sys
from pathlib import Path

from harness import snakemake
from trailbench.report.bundles.archive import read_bundle

CANDIDATES = [
    "deepset/tinyroberta-squad2",
    "deepset/roberta-base-squad2",
    "google/flan-t5-small",
    "google/flan-t5-base",
]


def main(data: Path, work: Path) -> None:
    readers = [{"backend": "reader", "name": name} for name in CANDIDATES]
    musique = {"documents": str(data / "musique/documents"), "questions": str(data / "musique/questions.jsonl")}
    config = {
        "evaluate": ["builtin", "musique"],
        "corpora": {"musique": {"format": "folder", "scope": "corpus", **musique}},
        "systems": [{"use": system, "sweep": {"models.answer": readers}} for system in ("oracle", "hybrid")],
        "sample": 50,
        "reading": {"tokens": 500},
        "cache": str(work / "cache"),
    }
    folder = work / "reader-choice"
    folder.mkdir(parents=True, exist_ok=True)
    snakemake(folder, config)
    tables = read_bundle(folder).tables
    for accuracy, latency in zip(tables["accuracy"], tables["latency"], strict=True):
        right = f"{accuracy['correct']}/{accuracy['questions']}"
        print(f"{accuracy['corpus']}, {accuracy['system']}: {right}; median {float(latency['median_seconds']):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
