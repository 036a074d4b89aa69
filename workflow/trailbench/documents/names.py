"""The document that a name means, as people and their programs write it."""

import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from trailbench.documents.readers.registry import READABLE


def _stem(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(READABLE) else name


def resolve_name(name: str, documents: Collection[str]) -> str:
    """Its id. Raises `ValueError` if it means none, or several."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
    candidates = (name, _stem(name))
    for candidate in candidates:
        if candidate in documents:
            return candidate
    # People leave out the folder, and do not mind case.
    for candidate in candidates:
        for fold in (str, str.casefold):
            ending = "/" + fold(candidate)
            found = [
                each for each in documents if any(f"/{fold(form)}".endswith(ending) for form in (each, _stem(each)))
            ]
            if len(found) > 1:
                raise ValueError(f"`{name}` could be any of {', '.join(f'`{each}`' for each in sorted(found)[:5])}.")
            if found and (candidate == name or _stem(found[0]) == found[0]):
                return found[0]
    nearest = get_close_matches(name, documents, n=1)
    raise ValueError(f"there is no document `{name}`." + (f" Did you mean `{nearest[0]}`?" if nearest else ""))
