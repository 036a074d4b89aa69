"""Finds the document that a name means, as people and their programs write it."""

import unicodedata
from collections.abc import Callable, Collection
from difflib import get_close_matches

from trailbench.documents.readers.registry import READABLE

MOST_MATCHES_SHOWN = 5


def _stem(name: str) -> str:
    """Return a name without its extension, if that is of a format that is read."""
    return name.rpartition(".")[0] if name.lower().endswith(READABLE) else name


def resolve_name(name: str, documents: Collection[str]) -> str:
    """Return the id of the document that a name means. Raise `ValueError` if it means none, or several."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
    candidates = (name, _stem(name))
    for candidate in candidates:
        if candidate in documents:
            return candidate
    # People leave out the folder, and do not mind case.
    for candidate in candidates:
        for fold in (str, str.casefold):
            matches = _ending_in(candidate, documents, fold)
            if len(matches) > 1:
                shown = ", ".join(f"`{match}`" for match in sorted(matches)[:MOST_MATCHES_SHOWN])
                raise ValueError(f"`{name}` could be any of {shown}.")
            # A name with one extension does not mean a document whose id has another.
            if matches and (candidate == name or _stem(matches[0]) == matches[0]):
                return matches[0]
    nearest = get_close_matches(name, documents, n=1)
    hint = f" Did you mean `{nearest[0]}`?" if nearest else ""
    raise ValueError(f"there is no document `{name}`.{hint}")


def _ending_in(name: str, documents: Collection[str], fold: Callable[[str], str]) -> list[str]:
    """Return the documents whose path ends in a name, with or without their extension, once both are folded."""
    ending = "/" + fold(name)
    return [
        document
        for document in documents
        if f"/{fold(document)}".endswith(ending) or f"/{fold(_stem(document))}".endswith(ending)
    ]
