"""How the inputs of two runs differ."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from trailbench.report.bundles.contents import Bundle

Difference = tuple[str, str, str]
"""An input, and what it is in each run."""

ABSENT = "absent"


def match_corpora(a: Bundle, b: Bundle) -> dict[str, str]:
    """From A's name for a corpus to B's. They go by name, or else by having a question in common."""
    ours, theirs = a.provenance.corpora, b.provenance.corpora
    matched = {name: name for name in ours if name in theirs}
    for name in ours:
        for other in theirs:
            is_free = name not in matched and other not in matched.values()
            if is_free and ours[name].questions.items() & theirs[other].questions.items():
                matched[name] = other
    return matched


def differing_inputs(a: Bundle, b: Bundle) -> Iterator[Difference]:
    matched = match_corpora(a, b)
    for name, other in matched.items():
        first, second = a.provenance.corpora[name], b.provenance.corpora[other]
        yield from _sets(f"documents of {name}", first.documents, second.documents)
        yield from _sets(f"questions of {name}", first.questions, second.questions)
    renamed = {other: name for name, other in matched.items()}
    for name in a.provenance.corpora.keys() - matched.keys():
        yield f"corpus {name}", "present", ABSENT
    for name in b.provenance.corpora.keys() - renamed.keys():
        yield f"corpus {name}", ABSENT, "present"
    ours, theirs = _inputs(a, {name: name for name in matched}), _inputs(b, renamed)
    for key in ours | theirs:
        if ours.get(key) != theirs.get(key):
            yield key, ours.get(key, ABSENT), theirs.get(key, ABSENT)


def _sets(subject: str, first: Mapping[str, str], second: Mapping[str, str]) -> Iterator[Difference]:
    if first == second:
        return
    changed = sum(first[name] != second[name] for name in first.keys() & second.keys())
    yield (
        subject,
        f"{len(first)}, with {len(first.keys() - second.keys())} only here",
        f"{len(second)}, with {len(second.keys() - first.keys())} only here and {changed} changed",
    )


def _inputs(bundle: Bundle, corpora: Mapping[str, str]) -> dict[str, str]:
    provenance, config = bundle.provenance, dict(bundle.config)
    if isinstance(config.get("corpora"), dict):
        config["corpora"] = {corpora[name]: each for name, each in config["corpora"].items() if name in corpora}
    return {
        **dict(_flat(config, "config ")),
        **{f"served as {row.get('role')}": row.get("served", "") for row in bundle.tables.get("models", [])},
        **{f"resources/{name}": value for name, value in provenance.resources.items()},
        **{f"code of {name}": value for name, value in provenance.code.items()},
        "commit": provenance.commit,
        **{f"version of {name}": value for name, value in provenance.software.items()},
        "hardware": provenance.hardware,
    }


def _flat(values: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            shown = (
                value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False, skipkeys=True)
            )
            yield f"{prefix}{key}", shown
