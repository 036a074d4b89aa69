"""The trail experiment with `forest_scout`, which needs no language model.

usage: python benchmarks/trails.py DATA_FOLDER WORK_FOLDER

It prints the experiment's own report. The corpora and the folder are those of benchmarks/forests.py.
"""

import sys
from pathlib import Path
from typing import Any

from forests import corpora_of
from harness import snakemake
from trailbench.layout import experiment_report


def main(data: Path, work: Path) -> None:
    corpora = corpora_of(data, work)
    mixed = data / "mixed-pdfs"
    corpora["mixed"] = {
        "format": "folder",
        "documents": str(mixed / "documents"),
        "questions": str(mixed / "questions.jsonl"),
    }
    config: dict[str, Any] = {
        "evaluate": ["notes", "builtin", "mixed"],
        "corpora": corpora,
        "systems": ["forest_scout"],
    }
    config["claim"] = "these_documents"  # a trail is of use only on the documents where it was laid
    for signal in ("cited", "marked"):
        snakemake(work, config | {"trails": {"signal": signal, "passes": 3, "seeds": 3}}, "trails")
        print((work / experiment_report("trails")).read_text())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
