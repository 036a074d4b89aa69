"""What may leave the machine. A table, a column of text or a setting's text that is not named here does not."""

import re
from collections.abc import Callable
from typing import Any, get_args, get_type_hints

from trailbench.disputes.contents import Row
from trailbench.errors import FailureKind
from trailbench.records.tables import Tables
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


def _ours(text: str) -> str:
    """Words from trailbench's own code, and the names of corpora and systems."""
    return text


def _kind(text: str) -> str:
    kind, _, cause = text.partition(": ")
    return text if cause in get_args(FailureKind) else kind


def _served(names: str) -> str:
    return ", ".join(map(public_model, names.split(", ")))


def _revision(text: str) -> str:
    return text if re.fullmatch(r"\w[\w. -]*", text) else _tagged(text)


def _columns(ours: str = "", **others: Callable[[str], str]) -> dict[str, Callable[[str], str]]:
    return dict.fromkeys(["corpus", "system", *ours.split()], _ours) | others


# Each table's numbers go in, and these of its columns of text.
TABLES = {
    "corpora": _columns("format scope sha256 role language text"),
    "accuracy": _columns(),
    "evidence": _columns(),
    "retrieval": _columns(),
    "tokens": _columns(),
    "cost": _columns(),
    "indexing": _columns("stage"),
    "break_even": _columns("cheaper_than"),
    "latency": _columns(),
    "paired": _columns("family system_a system_b"),
    "differences": _columns("system_a system_b measure"),
    "questions": _columns("won_by lost_by", id=label),
    "verdicts": _columns("status verdict judge_status", id=label, by=public_model),
    "trees": _columns(document=hashed),
    "routing": _columns("split"),
    "forests": _columns(),
    "links": _columns("kind"),
    "ingest": _columns(document=hashed),
    "locate": _columns("mode"),
    "hops": _columns(),
    "convergence": _columns("arm split signal"),
    "trail_effects": _columns("arm split"),
    "regressions": _columns("arm split", id=label),
    "calibration": _columns("grader"),
    "confusion": _columns("grader label"),
    "synthesis": _columns(),
    "funnel": _columns("stage"),
    "solvers": _columns(model=public_model),
    "reviewed": _columns(),
    "review_changes": _columns("judged reviewed", id=label, by=public_model),
    "tolerances": _columns(),
    "generalisation": _columns("measure"),
    "ranking": _columns("measure which"),
    "texts": _columns(),
    "criteria": _columns("outcome comparison version", id=label),
    "outages": _columns("stage kind"),
    "failures": _columns(kind=_kind),
    "models": _columns("role backend", name=public_model, revision=_revision, served=_served),
}

_CHOICES = re.compile(
    "preset|evaluate|format|scope|role|language|text|systems?|extractor|search|structure|locate|summaries|experiments"
    "|signal|backend|schemas|max_tokens_field"
)
# Where things lie has no bearing on results, so these need not even be told apart.
_PLACES = re.compile(r"documents|questions|source|reviews|criteria|cache|executable|\w+_env")
_KEYWORDS = {("questions", "synthesize"), ("select", "all"), ("select", "study")}


def public_tables(tables: Tables) -> tuple[dict[str, list[Row]], list[str]]:
    """Those that have rows, and the names of the tables and columns that were withheld."""
    public, withheld = {}, []
    for name in tables.__struct_fields__:
        if name == "version" or not (rows := getattr(tables, name)):
            continue
        if name not in TABLES:
            withheld.append(name)
            continue
        kind, text, kept = type(rows[0]), TABLES[name], {}
        hints = get_type_hints(kind)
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
