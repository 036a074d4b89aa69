"""The keys and values of metadata, in the one form in which they are stored and compared."""

from collections.abc import Mapping
from typing import Any

from trailbench.records.documents import Metadata


def as_metadata(fields: Any) -> Metadata:
    """Keep the fields that are a plain value or a list of such, as text."""
    metadata: Metadata = {}
    for key, value in fields.items() if isinstance(fields, Mapping) else []:
        values = values_as_text(value)
        if values:
            metadata[plain_key(key)] = values if isinstance(value, list) else values[0]
    return metadata


def plain_key(key: object) -> str:
    """Return a key without its case, or the space around it."""
    return str(key).strip().lower()


def values_as_text(value: Any) -> list[str]:
    """Return a value, or each of a list's, as text. What is empty or nested is left out."""
    values = value if isinstance(value, list | tuple | set | frozenset) else [value]
    plain = [item for item in values if item is not None and not isinstance(item, Mapping | list)]
    texts = [str(item).lower() if isinstance(item, bool) else str(item).strip() for item in plain]
    return [text for text in texts if text]
