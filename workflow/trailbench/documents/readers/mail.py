"""Reads an e-mail. The message comes first, and then the pages of each attachment."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import FormatReader
from trailbench.documents.tables.grids import Located, as_text
from trailbench.records.documents import Document, PageTable, Reading

HEADERS = ("From", "To", "Cc", "Date")


def read(path: Path, reading: Reading) -> Document:
    """Read a message and its attachments. One that cannot be read is named in a caveat."""
    import email.policy

    message: Any = email.message_from_bytes(
        path.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default
    )
    if not any(message[name] for name in (*HEADERS, "Subject")):
        raise UnreadableError("it is not an e-mail, since it has no sender, date or subject")
    body = message.get_body(("html", "plain"))
    text, tables = _body_text(body)
    subject = " ".join(str(message["Subject"] or path.stem).split())
    headers = "\n".join(f"{name}: {message[name]}" for name in HEADERS if message[name])
    document = parted(f"# {subject}\n\n{headers}\n\n{text}".strip(), tables)

    unread = []
    for name, content in _attachments(message, body):
        try:
            _append(document, name, _read_attachment(name, content, reading))
        except UnreadableError as error:
            unread.append(f"{name}: {error}")
    if unread:
        document.caveats["attachments not read"] = "; ".join(unread) + "."
    return document


def _body_text(body: Any) -> tuple[str, list[Located]]:
    from trailbench.documents.html_to_markdown import parse_html, to_markdown

    if body is None:
        return "", []
    content = body.get_content().replace("\r\n", "\n")
    return to_markdown(parse_html(content)) if body.get_content_subtype() == "html" else (as_text(content), [])


def _attachments(part: Any, body: Any) -> list[tuple[str, bytes]]:
    """Return the name and the bytes of each file and each forwarded message within a part."""
    import mimetypes

    if part.get_content_type() == "message/rfc822":
        name = (part.get_filename() or "forwarded").removesuffix(".eml")
        return [(f"{name}.eml", part.get_content().as_bytes())]
    if part.is_multipart():
        return [file for inner in part.iter_parts() for file in _attachments(inner, body)]
    is_other_form_of_body = part.get_content_maintype() == "text" and not (part.get_filename() or part.is_attachment())
    if part is body or is_other_form_of_body:
        return []
    name = part.get_filename() or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"
    return [(" ".join(name.split()), part.get_payload(decode=True) or b"")]


def _read_attachment(name: str, content: bytes, reading: Reading) -> Document:
    """Read an attachment from a copy. Its own name is never used as a path."""
    from trailbench.documents.isolation import guarded
    from trailbench.documents.readers.registry import READABLE, reader_of

    suffix = Path(name).suffix.lower()
    if suffix not in READABLE or suffix == ".jsonl":
        raise UnreadableError("it is not of a format that trailbench reads")
    with TemporaryDirectory(prefix="trailbench-") as folder:
        copy = Path(folder, f"attachment{suffix}")
        copy.write_bytes(content)
        return guarded(lambda: reader_of(copy).read(copy, reading), copy, reading, "reading", isolate=False)


def _append(message: Document, name: str, attachment: Document) -> None:
    """Add an attachment's pages, tables and caveats to a message's."""
    if not any(attachment.pages) and attachment.ocr_pages:
        return  # a logo or a photograph
    before = len(message.pages)
    pages = attachment.pages if attachment.markdown else [as_text(page) for page in attachment.pages]
    message.pages += [f"## Attachment: {name}\n\n{pages[0] if pages else ''}".strip(), *pages[1:]]
    whole = [PageTable(attachment.table.columns, attachment.table.rows, 1)] if attachment.table else []
    for table in [*whole, *attachment.tables]:
        message.tables.append(replace(table, page=before + table.page, title=table.title or name, embedded=True))
    message.ocr_pages += [before + number for number in attachment.ocr_pages]
    message.caveats |= {kind: f"In {name}: {detail}" for kind, detail in attachment.caveats.items()}


READER = FormatReader((".eml",), read, has_tables=True)
