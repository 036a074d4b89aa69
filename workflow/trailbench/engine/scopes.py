"""Checking what a caller asks, and which documents they may see, before any work is done."""

from collections.abc import Collection
from typing import Any

from trailbench.config.strict import suggest
from trailbench.documents.library import Library
from trailbench.documents.metadata import Where
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Query
from trailbench.records.turns import parse_history
from trailbench.text.folding import whole_characters

Documents = str | Collection[str] | None
"""One document, a list of them, or None for all."""


def checked_query(
    text: Any,
    library: Library,
    document: Documents,
    where: Where | None = None,
    history: Any = None,
    *,
    may_be_empty: bool = False,
) -> Query:
    """Return the caller's question as a system is asked it, or raise an error that says what is wrong with it."""
    if not isinstance(text, str):
        raise TrailbenchError(f"The question must be text, and is {type(text).__name__}.")
    text = whole_characters(text)
    if not (text.strip() or may_be_empty):
        raise TrailbenchError("The question is empty.")
    if not (document is None or isinstance(document, str | list | tuple | set | frozenset)):
        raise TrailbenchError("`document` must be a document's id, or a list of them.")
    try:
        turns = parse_history(list(history) if isinstance(history, tuple) else history)
    except ValueError as error:
        raise TrailbenchError(f"`history`: {error}") from None

    if isinstance(document, str) and where is None:
        if document not in library.listed:
            raise TrailbenchError(f"There is no document `{document}`. {suggest(document, library.listed)}"[:500])
        return Query("asked", text, document, turns)

    allowed = library.allowed([document] if isinstance(document, str) else document, where)
    if isinstance(document, str) and allowed:
        return Query("asked", text, document, turns)
    return Query("asked", text, None, turns, allowed=None if allowed is None else list(allowed))
