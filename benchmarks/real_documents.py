"""The published study: every one-call system on real documents, with the cpu preset's reader.

usage: python benchmarks/real_documents.py DATA_FOLDER WORK_FOLDER [STUDY ...]

Each study runs in a folder of its name in WORK_FOLDER, and `reference/` has its tables under the same name.
`second-reader` repeats a sample with a model twenty times the size, beside the preset's reader on the same passages.
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import snakemake
from trailbench.report.bundles.archive import read_bundle
from trailbench.report.bundles.contents import BundledResult
from trailbench.report.formatting import interval, percent
from trailbench.stats import share_interval
from trailbench.stats.ranking import SystemScores, compare_pairs

RETRIEVERS = ["bm25", "dense", "hybrid", "tree_scout", "forest_scout", "combined_scout"]
CONTROLS = ["closed_book", "oracle"]
LARGER = {
    "backend": "reader",
    "name": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "revision": "31b70e2e869a7173562077fd711b654946d38674",
    "max_tokens": 24,
}


def configs(data: Path, work: Path) -> dict[str, dict[str, Any]]:
    """Return each study's config. Portuguese has its own, since it needs the multilingual encoders."""

    def folder(name: str, scope: str, questions: Path | None = None) -> dict[str, str]:
        questions = questions or data / name / "questions.jsonl"
        return {
            "format": "folder",
            "scope": scope,
            "documents": str(data / name / "documents"),
            "questions": str(questions),
        }

    def study(**corpora: dict[str, str]) -> dict[str, Any]:
        return {"evaluate": list(corpora), "corpora": corpora, "cache": str(work / "cache")}

    notes_questions = work / "linked-notes.jsonl"
    parts = sorted((data / "linked-notes").glob("questions-*.jsonl"))
    notes_questions.write_bytes(b"".join(part.read_bytes() for part in parts))
    musique, mixed = folder("musique", "corpus"), folder("mixed-pdfs", "document")
    notes = folder("linked-notes", "corpus", notes_questions)
    filings = {"format": "financebench", "source": str(data / "financebench"), "select": "study"}
    larger = [{"name": f"{system}-larger", "use": system, "models": {"answer": LARGER}} for system in RETRIEVERS]
    return {
        "real-documents": study(musique=musique, mixed=mixed, notes=notes, filings=filings),
        "portuguese": study(portuguese=folder("portuguese", "corpus") | {"language": "portuguese"}),
        "second-reader": study(musique=musique)
        | {"systems": [*RETRIEVERS, *larger], "sample": 10, "reading": {"tokens": 400}, "timed_alone": 0},
    }


def print_pooled(results: list[BundledResult], baseline: str) -> None:
    """Print each system's accuracy over all sets together, and its lead over the baseline by the report's test."""
    right: dict[str, dict[str, float]] = defaultdict(dict)
    clusters: dict[str, int] = {}
    numbers: dict[tuple[str, int | None], int] = {}
    for each in (each for each in results if each.graded):
        question = f"{each.corpus}/{each.id}"
        right[each.system][question] = each.verdict == "correct"
        clusters[question] = numbers.setdefault((each.corpus, each.cluster), len(numbers))
    scores = SystemScores(right, clusters)
    pairs = compare_pairs(scores, baseline, CONTROLS)
    for system, of_questions in right.items():
        accuracy, low, high = share_interval(scores.sample(system))
        line = (
            f"  {system}: {sum(of_questions.values())}/{len(of_questions)}, {percent(accuracy)} ({interval(low, high)})"
        )
        if system != baseline:
            sign = 100 if (system, baseline) in pairs else -100
            pair = pairs.get((system, baseline)) or pairs[baseline, system]
            ends = sorted(sign * end for end in pair.interval)
            line += f"; {sign * pair.gaps.mean:+.1f} ({ends[0]:.1f} to {ends[1]:.1f}), p {pair.adjusted:.3f}"
        print(line)


def main(data: Path, work: Path, names: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    results = {}
    for name, config in configs(data, work).items():
        if name in names or not names:
            (work / name).mkdir(exist_ok=True)
            snakemake(work / name, config)
            results[name] = read_bundle(work / name).results
    repeated = results.pop("second-reader", [])
    if results:
        print(f"Over {' and '.join(results)}, against hybrid:")
        print_pooled([each for of_study in results.values() for each in of_study], "hybrid")
    for suffix in ("", "-larger") if repeated else ():
        print(f"On the sample, against hybrid{suffix}:")
        print_pooled(
            [
                each
                for each in repeated
                if each.system.removesuffix(suffix) in RETRIEVERS and each.system.endswith(suffix)
            ],
            f"hybrid{suffix}",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:])
