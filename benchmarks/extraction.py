"""Extraction through the workflow against a bare pypdfium2 loop, and a rerun with nothing to do.

usage: python benchmarks/extraction.py FINANCEBENCH_FOLDER
"""

import os
import sys
import tempfile
from pathlib import Path

from harness import snakemake, timed, verdict

BARE_LOOP = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).glob("*.pdf"):
    with pypdfium2.PdfDocument(path) as pdf:
        for page in pdf:
            page.get_textpage().get_text_range()
            page.close()
"""


def main(source: Path) -> None:
    corpus = {"format": "financebench", "ocr": False, "source": str(source)}
    config = {"evaluate": ["filings"], "corpora": {"filings": corpus}, "systems": ["bm25"]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bare = timed([sys.executable, "-c", BARE_LOOP, str(source / "pdfs")], folder)
        ours = snakemake(folder, config, "pages")
        snakemake(folder, config, "retrieval")
        rerun = snakemake(folder, config, "retrieval")
    print(f"bare loop: {bare.cpu:.1f} CPU s; workflow: {ours.cpu:.1f} CPU s in {ours.wall:.1f} s")
    print(f"cores kept busy: {ours.cpu / ours.wall:.2f} of {os.cpu_count()}")
    verdict("wall time", f"{ours.wall / bare.wall:.2f}x", "at most 1.5x", ours.wall <= 1.5 * bare.wall)
    verdict("CPU time", f"{ours.cpu / bare.cpu:.2f}x", "at most 2x", ours.cpu <= 2 * bare.cpu)
    verdict("rerun with nothing to do", f"{rerun.wall:.1f} s", "under 10 s", rerun.wall < 10)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
