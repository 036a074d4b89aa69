"""The contents of resources/synthesis.yaml: the analytical methods, and the wording that a question must avoid."""

import re
from functools import cache

import yaml

from trailbench.config.strict import Strict
from trailbench.resources import resource
from trailbench.text.languages import Language


class Method(Strict):
    """A kind of question that the writer may be asked for, such as a look-up or a ratio."""

    task: str
    sources: int = 1
    """How many pages such a question needs."""
    arithmetic: bool = False
    """Whether the method needs text with figures, and an expression that gives the answer."""
    period: bool = False
    """Whether the method needs text that names a year."""


class Pointers(Strict):
    """One language's patterns for phrases that point to a source, such as "this passage" or "the report"."""

    page: str
    document: str

    def find(self, question: str, *, whole_corpus: bool) -> str | None:
        """Return the first phrase that points to a page or, if the whole corpus is in scope, to a document."""
        pattern = f"{self.page}|{self.document}" if whole_corpus else self.page
        match = re.search(rf"\b(?:{pattern})\b", question, re.IGNORECASE)
        return match[0] if match else None


class QuestionRules(Strict):
    """What a synthetic question may ask, and how it must not be worded."""

    methods: dict[str, Method]
    pointers: dict[Language, Pointers]


@cache
def question_rules() -> QuestionRules:
    """Load the rules from resources/synthesis.yaml."""
    return QuestionRules.model_validate(yaml.safe_load(resource("synthesis.yaml").read_bytes()))
