"""From the bytes of a text file to its text."""

import re

# No Western word has so many accents in a row, so such a file is in the code page of another script.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}|(?!([\x81-\xff])\1)[\x81-\x9f\xa1-\xff]{8}")
MOST_NULLS = 0.05


def to_text(content: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or Windows' Western code page. Raises `ValueError`, whose message is the cause."""
    from bs4 import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    western = encoding == "windows-1252" and _is_western(content)
    if not (western or encoding.startswith("utf")) or text.count("\0") > MOST_NULLS * len(text):
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_western(content: bytes) -> bool:
    """And not UTF-8 with a damaged byte, each of whose accents would become two wrong letters."""
    text = content.decode(errors="replace")
    return sum(not each.isascii() for each in text) <= 2 * text.count("\ufffd") and not _OTHER_SCRIPT.search(content)
