"""Decodes the bytes of a text file."""

import re

# No Western word has so many accents in a row, so such a file is in the code page of another script.
# It matches four accented letters, or eight other high bytes that do not begin with a repeat, as a ruled line would.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}|(?!([\x81-\xff])\1)[\x81-\x9f\xa1-\xff]{8}")
MOST_NULLS = 0.05


def to_text(content: bytes) -> str:
    """Decode UTF-8, UTF-16 with a byte order mark, or Windows-1252, and normalise the line ends.

    Anything else raises `ValueError`, whose message is the cause.
    """
    from bs4 import UnicodeDammit

    detected = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = detected.unicode_markup or ""
    encoding = detected.original_encoding or "utf-8"
    is_supported = encoding.startswith("utf") or (encoding == "windows-1252" and _is_western(content))
    if not is_supported or text.count("\0") > MOST_NULLS * len(text):
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_western(content: bytes) -> bool:
    """Say whether bytes are really in Windows-1252, and not in another code page or in UTF-8 with a damaged byte.

    Each accent of damaged UTF-8 would become two wrong letters.
    """
    as_utf8 = content.decode(errors="replace")
    non_ascii = sum(not character.isascii() for character in as_utf8)
    undecodable = as_utf8.count("\ufffd")
    return non_ascii <= 2 * undecodable and not _OTHER_SCRIPT.search(content)
