"""What may leave the machine. Text does not, unless its column is declared public or its setting is named here."""

import re
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from trailbench.analysis.rows import ROW_TYPES, Tables
from trailbench.errors import FailureKind
from trailbench.report.bundles.contents import Row
from trailbench.report.privacy import Keys, map_text, public_address, public_model
from trailbench.storage import digest

WITHHELD = "(withheld)"
_NUMBERS = (int, float, bool, int | None, float | None, bool | None)


def label(text: str) -> str:
    """An id as it is, unless it might be a path or a sentence."""
    is_short = len(text) <= 64 and text.count(" ") <= 2
    return text if is_short and re.fullmatch(r"\w[\w .:#+-]*", text) else hashed(text)


def hashed(text: str) -> str:
    return f"sha-{digest(text)[:12]}"


def _kind(text: str) -> str:
    kind, _, cause = text.partition(": ")
    return text if cause in get_args(FailureKind) else kind


def _served(names: str) -> str:
    return ", ".join(map(public_model, names.split(", ")))


def _revision(text: str) -> str:
    return text if re.fullmatch(r"\w[\w. -]*", text) else _tagged(text)


# For each kind of text that a column may be declared as.
_PUBLISHED: dict[str, Callable[[str], str]] = {
    "name": str,
    "id": label,
    "hashed": hashed,
    "kind": _kind,
    "model": public_model,
    "models": _served,
    "revision": _revision,
}

_CHOICES = re.compile(
    "preset|evaluate|format|scope|role|language|text|systems?|extractor|search|structure|locate|summaries|experiments"
    "|baseline|claim|use|sweep|split|signal|backend|schemas|max_tokens_field|judging"
)
# Where things lie has no bearing on results, so these need not even be told apart.
_PLACES = re.compile(r"documents|questions|answers|source|reviews|criteria|cache|executable|\w+_env")
_KEYWORDS = {("questions", "synthesize"), ("select", "all"), ("select", "study"), ("criteria", "reproduction")}


def public_tables(tables: Tables) -> tuple[dict[str, list[Row]], list[str]]:
    """Those that have rows, and the names of the tables and columns that were withheld."""
    public, withheld = {}, []
    for name, kind in ROW_TYPES.items():
        if not (rows := tables[kind]):
            continue
        hints, kept = get_type_hints(kind, include_extras=True), {}
        text = {
            field: _PUBLISHED[hint.__metadata__[0]] for field, hint in hints.items() if get_origin(hint) is Annotated
        }
        for field, column in zip(kind.__struct_fields__, kind.__struct_encode_fields__, strict=True):
            if field in text or hints[field] in _NUMBERS:
                kept[column] = field
            else:
                withheld.append(f"{name}.{column}")
        public[name] = [
            {column: _cell(getattr(row, field), text.get(field)) for column, field in kept.items()} for row in rows
        ]
    return public, withheld


def _cell(value: Any, change: Callable[[str], str] | None) -> Any:
    return change(value) if change and isinstance(value, str) else value


def public_config(config: dict[str, Any]) -> dict[str, Any]:
    public: dict[str, Any] = map_text(_labelled(config), _setting)
    return public


def _labelled(value: Any, is_users: bool = False) -> Any:
    """Within `extra_body`, the keys are the user's text too."""
    if isinstance(value, dict):
        return {
            key if not is_users or key.isidentifier() else _tagged(key): _labelled(
                each, is_users or key == "extra_body"
            )
            for key, each in value.items()
        }
    return [_labelled(each, is_users) for each in value] if isinstance(value, list) else value


def _setting(text: str, keys: Keys) -> str:
    key = "" if "extra_body" in keys else keys[-1]
    if _CHOICES.fullmatch(key) or (key, text) in _KEYWORDS:
        return text
    if key == "base_url" or (key == "source" and "://" in text):
        return public_address(text)
    if key == "serve_args" and re.fullmatch(r"--[a-z-]+|(--[a-z-]+=)?\d+(\.\d+)?", text):
        return text
    if _PLACES.fullmatch(key):
        return WITHHELD
    return {"name": public_model, "revision": _revision}.get(key, _tagged)(text)


def _tagged(text: str) -> str:
    """Enough of a hash to show that two values differ, and too little to find one by."""
    return f"(withheld {digest(text)[:4]})"
