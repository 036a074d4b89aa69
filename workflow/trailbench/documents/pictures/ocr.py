"""Recognises the words in a picture, by RapidOCR with the models that its package holds."""

import os
import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from msgspec import Struct

from trailbench.documents.isolation import renew
from trailbench.documents.pdf.columns import in_reading_order
from trailbench.documents.pdf.layer import Word
from trailbench.documents.pdf.text import mend_broken_words, tidy
from trailbench.documents.pictures.charts import label_columns
from trailbench.documents.prerequisites import ocr_version, rely_on
from trailbench.models.cache import Cache
from trailbench.storage import digest

# The longer side of a picture, in pixels. It is the most that RapidOCR takes without shrinking it.
SIDE = 2000
# A dense page takes far longer to recognise than any page does to parse.
SHARE_OF_LIMIT = 5
# Strokes in a drawing pass for letters, but OCR is seldom sure of those. It must be surer of a lone character.
LEAST_CONFIDENCE = 0.75
LEAST_CONFIDENCE_ALONE = 0.95


class _Piece(Struct, array_like=True):
    """A run of words as OCR found it, in pixels from the top left."""

    text: str
    confidence: float
    left: float
    top: float
    right: float
    bottom: float


def read_picture(picture: Callable[[], Any], identity: object, cache_folder: str | None) -> str:
    """Return the words of a PIL image, in reading order. `picture` makes the image, unless the cache has its words."""
    rely_on("ocr")
    renew(SHARE_OF_LIMIT)
    if cache_folder is None:
        return _as_text(_recognise(picture()))
    # Extraction and outlining both want a page, often at once.
    recognised = Cache(cache_folder, "ocr", list[_Piece])
    key = digest([identity, ocr_version(), SIDE, "pieces"])
    with recognised.claim(key):
        pieces = recognised.get(key)
        if pieces is None:
            pieces = _recognise(picture())
            recognised.put(key, pieces)
    return _as_text(pieces)


def on_white(image: Any) -> Any:
    """Return a PIL image as it is shown: upright, in colour, and with white behind what is transparent."""
    from PIL import Image, ImageOps

    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip to white
        upright = upright.convert("I").point(lambda value: value / 256)
    shown = Image.new("RGBA", upright.size, "white")
    shown.alpha_composite(upright.convert("RGBA"))
    return shown.convert("RGB")


def _recognise(image: Any) -> list[_Piece]:
    image.thumbnail((SIDE, SIDE))
    result = _engine()(image)
    pieces = []
    for row, text in enumerate(getattr(result, "txts", None) or ()):
        corners = result.boxes[row]
        pieces.append(
            _Piece(text, float(result.scores[row]), *corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        )
    return pieces


def _as_text(pieces: list[_Piece]) -> str:
    """Lay out the pieces that are no gibberish. A row's cells stay on one line, as do a bar's label and figure."""
    kept = [
        Word(piece.text, piece.left, piece.top, piece.right, piece.bottom, 0) for piece in pieces if _is_text(piece)
    ]
    if not any(re.search(r"\w\w", word.text) for word in kept):
        return ""
    words = label_columns(kept)
    # Pieces come from the top down, and from the left within a line.
    for before, word in pairwise(words):
        goes_on = (word.top + word.bottom) / 2 < before.bottom and (word.left + word.right) / 2 > before.right
        word.line = before.line if goes_on else before.line + 1
    [mended] = mend_broken_words([in_reading_order(words)])
    return tidy(mended)


def _is_text(piece: _Piece) -> bool:
    characters = sum(map(str.isalnum, piece.text))
    return characters > 0 and piece.confidence >= (LEAST_CONFIDENCE if characters > 1 else LEAST_CONFIDENCE_ALONE)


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
