"""Recognises the text of scanned pages, by RapidOCR with the models that its package holds."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from trailbench.documents.isolation import renew
from trailbench.documents.pdf.columns import in_reading_order
from trailbench.documents.pdf.layer import Word
from trailbench.documents.pdf.text import mend_broken_words, opened, tidy
from trailbench.documents.prerequisites import ocr_version
from trailbench.models.cache import Cache
from trailbench.records.documents import Reading
from trailbench.storage import digest, file_digest

# The longer side of a page's picture, in pixels. It is the most that RapidOCR takes without shrinking it.
SIDE = 2000
MOST_SCALE = 300 / 72  # 300 dots an inch
# A dense page takes far longer to recognise than any page does to parse.
SHARE_OF_LIMIT = 5


def recognise(path: Path, numbers: list[int], reading: Reading) -> dict[int, str]:
    """Return the recognised text of some pages of a PDF, by number."""
    texts = {}
    content = file_digest(path)
    with opened(path, reading) as pdf:
        for number in numbers:
            renew(SHARE_OF_LIMIT)
            page = pdf[number - 1]
            blank = next(page.get_objects(), None) is None
            texts[number] = "" if blank else _remembered(page, [content, number], reading.cache)
            page.close()
    return texts


def _remembered(page: Any, identity: object, folder: str | None) -> str:
    """Recognise a page through the cache, since extraction and outlining both want it, often at once."""
    if folder is None:
        return _read(page)
    texts = Cache(folder, "ocr", str)
    key = digest([identity, ocr_version(), SIDE, "in reading order"])
    with texts.claim(key):
        text = texts.get(key)
        if text is None:
            text = _read(page)
            texts.put(key, text)
    return text


def _read(page: Any) -> str:
    """Render a page, and return the text that OCR finds on it, in reading order."""
    scale = min(MOST_SCALE, SIDE / max(page.get_size()))
    result = _engine()(page.render(scale=scale).to_numpy())
    texts = getattr(result, "txts", None) or ()
    if not any(re.search(r"\w\w", text) for text in texts):
        return ""  # a picture, in which a stroke or two may pass for letters
    # Boxes come from the top down, and from the left within a line. The cells of a row stay on one line.
    pieces: list[Word] = []
    line = 0
    for corners, text in zip(result.boxes, texts, strict=True):
        if not text:
            continue
        x, y = corners.mean(axis=0)
        if pieces and not (y < pieces[-1].bottom and x > pieces[-1].right):
            line += 1
        left, top = corners.min(axis=0).tolist()
        right, bottom = corners.max(axis=0).tolist()
        pieces.append(Word(text, left, top, right, bottom, line))
    [mended] = mend_broken_words([in_reading_order(pieces)])
    return tidy(mended)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports its use to its maker
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # Snakemake gives each file one core
        "Det.limit_type": "max",  # or it enlarges a small page again
    }
    return RapidOCR(params=settings)
