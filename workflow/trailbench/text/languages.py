"""The languages that a corpus may be in."""

from typing import Literal

Language = Literal["english", "portuguese", "spanish", "french", "german", "italian", "dutch"]

CODES: dict[str, Language] = {
    "en": "english",
    "pt": "portuguese",
    "es": "spanish",
    "fr": "french",
    "de": "german",
    "it": "italian",
    "nl": "dutch",
}


def has_decimal_comma(language: Language) -> bool:
    """Say whether the language writes one and a half as 1,5."""
    return language != "english"


def has_compounds(language: Language) -> bool:
    """Say whether the language writes compound nouns as one word."""
    return language in ("german", "dutch")
