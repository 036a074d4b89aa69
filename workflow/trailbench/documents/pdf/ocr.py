"""The text of scanned pages, by RapidOCR with the models that its package holds."""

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
MOST_SCALE = 300 / 72
# A dense page takes far longer to recognise than any page does to parse.
SHARE_OF_LIMIT = 5


def recognise(path: Path, numbers: list[int], reading: Reading) -> dict[int, str]:
    texts, content = {}, file_digest(path)
    with opened(path, reading) as pdf:
        for number in numbers:
            renew(SHARE_OF_LIMIT)
            page = pdf[number - 1]
            blank = next(page.get_objects(), None) is None
            texts[number] = "" if blank else _remembered(page, [content, number], reading.cache)
            page.close()
    return texts


def _remembered(page: Any, identity: object, folder: str | None) -> str:
    """Extraction and outlining both want the page, often at once."""
    if folder is None:
        return _read(page)
    kept, key = Cache(folder, "ocr", str), digest([identity, ocr_version(), SIDE, "in reading order"])
    with kept.claim(key):
        if (text := kept.get(key)) is None:
            kept.put(key, text := _read(page))
    return text


def _read(page: Any) -> str:
    found = _engine()(page.render(scale=min(MOST_SCALE, SIDE / max(page.get_size()))).to_numpy())
    if not any(re.search(r"\w\w", words) for words in getattr(found, "txts", None) or ()):
        return ""  # a picture, in which a stroke or two may pass for letters
    # Boxes come from the top down, and from the left within a line. The cells of a row stay on one line.
    pieces: list[Word] = []
    for box, words in zip(found.boxes, found.txts, strict=True):
        (x, y), last = box.mean(axis=0), pieces[-1] if pieces else None
        line = last.line + (not (y < last.bottom and x > last.right)) if last else 0
        (left, top), (right, bottom) = box.min(axis=0).tolist(), box.max(axis=0).tolist()
        pieces += [Word(words, left, top, right, bottom, line)] * bool(words)
    return tidy(mend_broken_words([in_reading_order(pieces)])[0])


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
