"""Documents that have no pages. Each is read as one."""

from pathlib import Path

from trailbench.corpus.guard import UnreadableError

MARKDOWN = (".md", ".markdown")
TEXT = (*MARKDOWN, ".txt", ".csv")
WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (*TEXT, ".html", ".htm", ".docx", *WORKBOOKS)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError as error:
        raise UnreadableError(f"it is not UTF-8 text (byte {error.start}); save it as UTF-8") from error
