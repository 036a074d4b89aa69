"""What every rule is given, and what it gives back."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from trailbench.judging.rules.words import Words


@dataclass(frozen=True)
class Ruling:
    verdict: Literal["correct", "incorrect", "refused"]
    reason: str


@dataclass(frozen=True)
class Case:
    """The three texts are folded."""

    question: str
    gold: str
    answer: str
    tolerance: Decimal
    words: Words
    strict: bool
