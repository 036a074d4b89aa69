"""The analytical methods, and the wording that a question must avoid."""

import re
from functools import cache

import yaml

from trailbench.config.strict import Strict
from trailbench.resources import resource
from trailbench.text.languages import Language


class Method(Strict):
    task: str
    sources: int = 1
    arithmetic: bool = False
    period: bool = False


class Pointers(Strict):
    page: str
    document: str

    def find(self, question: str, *, whole_corpus: bool) -> str | None:
        pattern = f"{self.page}|{self.document}" if whole_corpus else self.page
        match = re.search(rf"\b(?:{pattern})\b", question, re.IGNORECASE)
        return match[0] if match else None


class Recipes(Strict):
    methods: dict[str, Method]
    pointers: dict[Language, Pointers]


@cache
def recipes() -> Recipes:
    return Recipes.model_validate(yaml.safe_load(resource("synthesis.yaml").read_bytes()))
