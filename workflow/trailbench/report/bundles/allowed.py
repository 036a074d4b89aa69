"""Decide what is published. Text is withheld unless its column is declared public or its setting is named here."""

import re
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from trailbench.analysis.rows import ROW_TYPES, Count, Tables
from trailbench.errors import FailureKind
from trailbench.report.bundles.contents import Row
from trailbench.report.privacy import Keys, map_text, public_address, public_model
from trailbench.storage import digest

WITHHELD = "(withheld)"
_NUMBER_TYPES = (int, float, bool, int | None, float | None, bool | None, Count, Count | None)


def public_id(text: str) -> str:
    """Return an id as it is, or its hash if it might be a path or a sentence."""
    is_short = len(text) <= 64 and text.count(" ") <= 2
    if is_short and re.fullmatch(r"\w[\w .:#+-]*", text):
        return text
    return hashed(text)


def hashed(text: str) -> str:
    """Return a hash that stands for a text, and is long enough to match the text between runs."""
    return f"sha-{digest(text)[:12]}"


def _withheld_with_hash(text: str) -> str:
    """Return a placeholder with enough of a hash to show that two values differ, and too little to find one by."""
    return f"(withheld {digest(text)[:4]})"


def _public_failure_kind(text: str) -> str:
    """Return a failure's "kind: cause", without the cause unless that is one of our own kinds of failure."""
    kind, _, cause = text.partition(": ")
    return text if cause in get_args(FailureKind) else kind


def _public_models(names: str) -> str:
    return ", ".join(public_model(name) for name in names.split(", "))


def _public_revision(text: str) -> str:
    """Return a model's revision as it is, or a placeholder if it might be a path or an address."""
    return text if re.fullmatch(r"\w[\w. -]*", text) else _withheld_with_hash(text)


# How to publish each kind of text that a column may be declared as, with `Annotated[str, KIND]`.
_PUBLISHERS: dict[str, Callable[[str], str]] = {
    "name": str,
    "id": public_id,
    "hashed": hashed,
    "kind": _public_failure_kind,
    "model": public_model,
    "models": _public_models,
    "revision": _public_revision,
}

# The settings with these keys hold a choice or a name, and are published as they are.
_PUBLIC_KEYS = re.compile(
    "preset|evaluate|format|scope|role|language|text|systems?|extractor|search|structure|locate|summaries|experiments"
    "|baseline|claim|use|sweep|split|signal|backend|schemas|max_tokens_field|judging|scorers"
)
# The settings with these keys say where something is. That has no bearing on results, so they get no hash either.
_LOCATION_KEYS = re.compile(r"documents|metadata|questions|answers|source|reviews|criteria|cache|executable|\w+_env")
# The keys and values under these keys are the user's own, whatever they are called.
_USERS_MAPPINGS = {"extra_body", "request", "response", "headers"}
# These values of these keys are words of ours, where other values would be the user's text.
_KEYWORDS = {("questions", "synthesize"), ("select", "all"), ("select", "study"), ("criteria", "reproduction")}
# Matches an argument of vLLM's that is a flag, a number or both: "--enforce-eager", "0.9" or "--max-num-seqs=8".
_FLAG_OR_NUMBER = re.compile(r"--[a-z-]+|(--[a-z-]+=)?\d+(\.\d+)?")


def public_tables(tables: Tables) -> tuple[dict[str, list[Row]], list[str]]:
    """Return the public columns of each table that has rows, and the names of the columns that were withheld."""
    public = {}
    withheld = []
    for name, row_type in ROW_TYPES.items():
        rows = tables[row_type]
        if not rows:
            continue
        hints = get_type_hints(row_type, include_extras=True)
        public_rows: list[Row] = [{} for _ in rows]
        for field, column in zip(row_type.__struct_fields__, row_type.__struct_encode_fields__, strict=True):
            publish = _publisher(hints[field])
            if publish is None and hints[field] not in _NUMBER_TYPES:
                withheld.append(f"{name}.{column}")
                continue
            for row, public_row in zip(rows, public_rows, strict=True):
                value = getattr(row, field)
                public_row[column] = publish(value) if publish and isinstance(value, str) else value
        public[name] = public_rows
    return public, withheld


def _publisher(hint: Any) -> Callable[[str], str] | None:
    """Return the function that publishes a column's text, or None if the column is not declared as public text."""
    if get_origin(hint) is not Annotated:
        return None
    kind_of_text = hint.__metadata__[0]
    return _PUBLISHERS[kind_of_text]


def public_config(config: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of a config in which all text that may be private is withheld."""
    public: dict[str, Any] = map_text(_with_public_keys(config), _public_setting)
    return public


def _with_public_keys(value: Any, is_users: bool = False) -> Any:
    """Withhold each key of the user's own that is not an identifier, since such a key is the user's text too."""
    if isinstance(value, list):
        return [_with_public_keys(item, is_users) for item in value]
    if not isinstance(value, dict):
        return value
    public = {}
    for key, child in value.items():
        is_private = is_users and not key.isidentifier()
        public_key = _withheld_with_hash(key) if is_private else key
        public[public_key] = _with_public_keys(child, is_users or key in _USERS_MAPPINGS)
    return public


def _public_setting(text: str, keys: Keys) -> str:
    """Return what may be published of one string in a config."""
    if _USERS_MAPPINGS.intersection(keys):
        return _withheld_with_hash(text)
    key = keys[-1]
    if _PUBLIC_KEYS.fullmatch(key) or (key, text) in _KEYWORDS:
        return text
    if key in ("base_url", "url") or (key == "source" and "://" in text):
        return public_address(text)
    if key == "serve_args" and _FLAG_OR_NUMBER.fullmatch(text):
        return text
    if _LOCATION_KEYS.fullmatch(key):
        return WITHHELD
    if key == "name":
        return public_model(text)
    if key == "revision":
        return _public_revision(text)
    return _withheld_with_hash(text)
