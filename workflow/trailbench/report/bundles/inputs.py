"""Find how the inputs of two runs differ."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from trailbench.report.bundles.contents import Bundle

ABSENT = "absent"


class InputDifference(NamedTuple):
    """An input, and what it is in run A and in run B."""

    input: str
    a: str
    b: str


def match_corpora(a: Bundle, b: Bundle) -> dict[str, str]:
    """Map A's name for each corpus to B's. Corpora match by name, or else by having a question in common."""
    corpora_a = a.provenance.corpora
    corpora_b = b.provenance.corpora
    name_in_b = {name: name for name in corpora_a if name in corpora_b}
    for a_name, hashes_a in corpora_a.items():
        for b_name, hashes_b in corpora_b.items():
            both_unmatched = a_name not in name_in_b and b_name not in name_in_b.values()
            if both_unmatched and hashes_a.questions.items() & hashes_b.questions.items():
                name_in_b[a_name] = b_name
    return name_in_b


def differing_inputs(a: Bundle, b: Bundle) -> Iterator[InputDifference]:
    """Yield the differences in documents and questions, then in corpora, then in config, code and machine."""
    name_in_b = match_corpora(a, b)
    name_in_a = {b_name: a_name for a_name, b_name in name_in_b.items()}
    for a_name, b_name in name_in_b.items():
        hashes_a = a.provenance.corpora[a_name]
        hashes_b = b.provenance.corpora[b_name]
        if hashes_a.documents != hashes_b.documents:
            yield _count_changes(f"documents of {a_name}", hashes_a.documents, hashes_b.documents)
        if hashes_a.questions != hashes_b.questions:
            yield _count_changes(f"questions of {a_name}", hashes_a.questions, hashes_b.questions)

    for name in a.provenance.corpora.keys() - name_in_b.keys():
        yield InputDifference(f"corpus {name}", "present", ABSENT)
    for name in b.provenance.corpora.keys() - name_in_a.keys():
        yield InputDifference(f"corpus {name}", ABSENT, "present")

    inputs_a = _named_inputs(a, {name: name for name in name_in_b})
    inputs_b = _named_inputs(b, name_in_a)
    for name in inputs_a | inputs_b:
        if inputs_a.get(name) != inputs_b.get(name):
            yield InputDifference(name, inputs_a.get(name, ABSENT), inputs_b.get(name, ABSENT))


def _count_changes(subject: str, hashes_a: Mapping[str, str], hashes_b: Mapping[str, str]) -> InputDifference:
    """Describe two sets of documents or questions by how many are in only one run, and how many changed."""
    only_a = hashes_a.keys() - hashes_b.keys()
    only_b = hashes_b.keys() - hashes_a.keys()
    changed = [name for name in hashes_a.keys() & hashes_b.keys() if hashes_a[name] != hashes_b[name]]
    return InputDifference(
        subject,
        f"{len(hashes_a)}, with {len(only_a)} only here",
        f"{len(hashes_b)}, with {len(only_b)} only here and {len(changed)} changed",
    )


def _named_inputs(bundle: Bundle, corpus_names: Mapping[str, str]) -> dict[str, str]:
    """Return a run's settings, models, code and machine, each under the name that the comparison shows.

    Only the corpora in `corpus_names` are kept, under the names that it maps them to.
    """
    provenance = bundle.provenance
    config = dict(bundle.config)
    corpora = config.get("corpora")
    if isinstance(corpora, dict):
        config["corpora"] = {corpus_names[name]: corpus for name, corpus in corpora.items() if name in corpus_names}
    return {
        **dict(_flatten(config, "config ")),
        **{f"served as {row.get('role')}": row.get("served", "") for row in bundle.tables.get("models", [])},
        **{f"resources/{name}": value for name, value in provenance.resources.items()},
        **{f"code of {name}": value for name, value in provenance.code.items()},
        "commit": provenance.commit,
        **{f"version of {name}": value for name, value in provenance.software.items()},
        "hardware": provenance.hardware,
    }


def _flatten(values: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """Yield each value of a nested mapping as text, with its keys joined by dots."""
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif isinstance(value, str):
            yield f"{prefix}{key}", value
        else:
            yield f"{prefix}{key}", json.dumps(value, default=str, ensure_ascii=False, skipkeys=True)
