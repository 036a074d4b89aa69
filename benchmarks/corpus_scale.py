"""A corpus of OfficeQA's size and one a tenth of it, from PDFs to retrieval in corpus scope.

usage: python benchmarks/corpus_scale.py CORPUS.jsonl WORK_FOLDER

Pages are filled with the real passages of CORPUS.jsonl, so words are as common as they really are, and with tables.
"""

import contextlib
import json
import random
import resource
import shutil
import sys
import textwrap
from multiprocessing import Pool
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from harness import snakemake, verdict
from trailbench.documents.readers.collection import read_collection

DOCUMENTS, PAGES, LINES, QUESTIONS = 1435, 84, 36, 90
TARGETS = ("pages", "trees", "forests", "retrieval")


def write_document(job: tuple[int, list[list[str]]]) -> dict[str, object]:
    """Returns a question on it."""
    number, passages = job
    draw, name = random.Random(number), f"bulletin-{1900 + number // 12}-{number % 12 + 1:02}"
    canvas, asked = Canvas(f"docs/{name}.pdf", invariant=True), draw.randrange(PAGES)
    for page in range(PAGES):
        title, *lines = passages[page]
        if page % 2 == 0:
            canvas.setFont("Helvetica-Bold", 14)
            canvas.drawString(50, 800, f"{page // 2 + 1}. {title}")
        rows = (f"{line[:30]}  " + "  ".join(f"{draw.randrange(99999):,}" for _ in range(4)) for line in lines[-8:])
        text = canvas.beginText(50, 770)
        text.setFont("Helvetica", 10)
        text.textLines([*lines[:-8], *rows])
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    question = f"What does {name.replace('-', ' ')} say of {passages[asked][2]}?"
    return {"id": name, "question": question, "evidence": [{"document": name, "page": asked + 1}]}


def write_corpus(texts: list[tuple[str, list[str]]], documents: int) -> None:
    draw = random.Random(0)

    def page() -> list[str]:
        title, lines = draw.choice(texts)
        while len(lines) < LINES:
            lines = lines + draw.choice(texts)[1]
        return [title, *lines[:LINES]]

    Path("docs").mkdir(exist_ok=True)
    with Pool() as pool:
        questions = list(pool.imap(write_document, ((n, [page() for _ in range(PAGES)]) for n in range(documents))))
    Path("questions.jsonl").write_text("\n".join(map(json.dumps, draw.sample(questions, QUESTIONS))))


def measure(texts: list[tuple[str, list[str]]], documents: int) -> tuple[float, float, float]:
    """Wall and CPU seconds of the first run, and wall seconds of one with nothing to do."""
    if not Path("questions.jsonl").exists():
        write_corpus(texts, documents)
    for folder in ("results", ".snakemake"):
        shutil.rmtree(folder, ignore_errors=True)
    corpus = {"format": "folder", "documents": "docs", "questions": "questions.jsonl", "scope": "corpus"}
    config = {"evaluate": ["big"], "corpora": {"big": corpus}, "systems": ["bm25", "tree_scout", "forest_scout"]}
    first, again = snakemake(Path(), config, *TARGETS), snakemake(Path(), config, *TARGETS)
    print(f"{documents * PAGES:,} pages: {first.wall:.0f} s ({first.cpu:.0f} CPU s), then {again.wall:.1f}", flush=True)
    return first.wall, first.cpu, again.wall


def main(collection: Path, work: Path) -> None:
    texts = [(each.title, textwrap.wrap(each.pages[0], 95)) for each in read_collection(collection)]
    runs = []
    for documents in (DOCUMENTS // 10, DOCUMENTS):
        (folder := work / str(documents)).mkdir(parents=True, exist_ok=True)
        with contextlib.chdir(folder):
            runs.append(measure(texts, documents))
    (wall, cpu, _), (large_wall, large_cpu, again) = runs
    verdict("growth in wall time", f"{large_wall / wall:.1f}x", "12x", large_wall <= 12 * wall)
    verdict("growth in CPU time", f"{large_cpu / cpu:.1f}x", "12x", large_cpu <= 12 * cpu)
    gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    verdict("the largest process", f"{gigabytes:.2f} GB", "4 GB", gigabytes <= 4)
    verdict("a rerun with nothing to do", f"{again:.0f} s", "60 s", again < 60)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
