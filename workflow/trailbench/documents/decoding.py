"""From the bytes of a text file to its text."""

# Western text has far fewer accents than this, so such a file is in the code page of another script.
MOST_ACCENTED = 0.4


def to_text(content: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or Windows' Western code page. Raises `ValueError`, whose message is the cause."""
    from bs4 import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    foreign = not encoding.startswith("utf") and sum(not each.isascii() for each in text) > MOST_ACCENTED * len(text)
    if foreign or "\0" in text[:1000] or not encoding.startswith(("utf", "windows-1252")):
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
