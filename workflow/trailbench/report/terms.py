"""The report's explanations of its systems and its terms."""

import re
from functools import cache
from typing import Any

import yaml

from trailbench.config.settings import Settings
from trailbench.resources import resource


@cache
def _file() -> Any:
    return yaml.safe_load(resource("report/terms.yaml").read_bytes())


def describe_systems(settings: Settings) -> dict[str, str]:
    def describe(name: str) -> str:
        use = settings.variants[name].use if name in settings.variants else name
        known = _file()["systems"].get(use)
        return (
            "a system of your own"
            if not known
            else known
            if use == name
            else f"{use} with settings of its own: {known}"
        )

    return {name: describe(name) for name in settings.systems}


class Glossary:
    def __init__(self) -> None:
        self._unmet = list(_file()["terms"])

    def first_met(self, text: str) -> list[tuple[str, str]]:
        """The terms in this text that were in none before it, each with its meaning."""
        met = [term for term in self._unmet if re.search(rf"(?<!\w)(?:{term[0]})(?!\w)", text, re.IGNORECASE)]
        self._unmet = [term for term in self._unmet if term not in met]
        return [(name, meaning) for _, name, meaning in met]
