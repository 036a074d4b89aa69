"""The report's explanations of its systems and its terms."""

import re
from functools import cache
from typing import Any, NamedTuple

import yaml

from trailbench.config.settings import Settings
from trailbench.resources import resource


class _GlossaryEntry(NamedTuple):
    """A term, with the regular expression that finds it in a text."""

    pattern: str
    name: str
    meaning: str

    def appears_in(self, text: str) -> bool:
        """Say whether the text has the term as whole words."""
        return bool(re.search(rf"(?<!\w)(?:{self.pattern})(?!\w)", text, re.IGNORECASE))


@cache
def _read_terms_file() -> Any:
    return yaml.safe_load(resource("report/terms.yaml").read_bytes())


def describe_systems(settings: Settings) -> dict[str, str]:
    """Return a short description of each system of the run, by its name."""
    return {name: _describe_system(name, settings) for name in settings.systems}


def _describe_system(name: str, settings: Settings) -> str:
    base = settings.variants[name].use if name in settings.variants else name
    description: str | None = _read_terms_file()["systems"].get(base)
    if not description:
        return "a system of your own"
    if base == name:
        return description
    return f"{base} with settings of its own: {description}"


class Glossary:
    """Tracks which terms a report has yet to explain, so that each is explained once."""

    def __init__(self) -> None:
        self._unexplained = [_GlossaryEntry(*entry) for entry in _read_terms_file()["terms"]]

    def first_met(self, text: str) -> list[tuple[str, str]]:
        """Return the name and meaning of each term that is in this text, and was in no earlier one."""
        met = [entry for entry in self._unexplained if entry.appears_in(text)]
        self._unexplained = [entry for entry in self._unexplained if entry not in met]
        return [(entry.name, entry.meaning) for entry in met]


def describe_diagnoses() -> dict[str, dict[str, str]]:
    """Return the name and the meaning of each reason why an answer was not right."""
    return dict(_read_terms_file()["diagnoses"])
