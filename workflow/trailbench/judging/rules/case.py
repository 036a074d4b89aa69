"""What every rule is given, and what it gives back."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from trailbench.judging.rules.words import RuleVocabulary


@dataclass(frozen=True)
class Ruling:
    """A rule's verdict on an answer, with the reason for it. A rule that abstains returns None instead."""

    verdict: Literal["correct", "incorrect", "refused"]
    reason: str


@dataclass(frozen=True)
class GradingCase:
    """An answer to grade, and the settings to grade it by. The three texts have been through `words.normalise`."""

    question: str
    gold: str
    answer: str
    tolerance: Decimal
    words: RuleVocabulary
    strict: bool
