"""The one form in which the rules read text, and each language's words from `resources/languages.yaml`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

import yaml

from trailbench.resources import resource
from trailbench.text.folding import fold
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import SUPERSCRIPTS

# Combining accents, characters of no width, and Markdown: `code`, **bold** and the backslash of \$5.
_IGNORED = re.compile(r"[\u0300-\u036f\u200b\ufeff`]|\*\*|\\(?=[$%*])")
_TO_ASCII = str.maketrans(
    {**dict.fromkeys("−–‐‑", "-"), **dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"'), "≈": "="}
)
# A sign, a decimal point and the ends of "C++" and "BBB-" belong to their word, and any symbol is a word.
_WORD = re.compile(r"""(?:(?<!\w)[-.](?=\d))?\w+(?:(?<=\d)[.,]\d\w*)*(?:[+#]|-(?![\w-]))*|[^\w\s.,;:!?'"()\[\]/—-]""")
_SUPERSCRIPT = re.compile(f"[{SUPERSCRIPTS}]+")
# What " ... " stands for in an entry of the file: an ending such as "'s", then up to six words of the same clause.
_GAP = r"(?:'\w{1,2})?(?: [^ \n]{0,30}[^ \n.;]){0,6} "


def normalise(text: str) -> str:
    """Fold a text's case and accents, and remove its emphasis, contractions and runs of space. Lines are kept."""
    # Without the caret, NFKC would turn 10² into 102.
    text = _SUPERSCRIPT.sub(r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text.translate(_TO_ASCII))
    text = _IGNORED.sub("", text.casefold())
    text = "\n".join(fold(line) for line in text.splitlines())
    text = text.replace("can't", "cannot").replace("can not", "cannot").replace("n't", " not")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    return "\n".join(line for line in lines if line)


def tokens(text: str) -> list[str]:
    """Split a text into its words, numbers and symbols, without punctuation."""
    return _WORD.findall(text)


def any_of(words: Iterable[str]) -> str:
    """Return a regular expression that matches any of these plain words, and prefers the longest."""
    longest_first = sorted(words, key=len, reverse=True)
    return "|".join(re.escape(word) for word in longest_first)


class RuleVocabulary:
    """The words that the rules know in one language, together with those of English.

    `words["turn"]` is the compiled pattern for the entry `turn` of languages.yaml.
    """

    def __init__(self, language: Language) -> None:
        self.decimal_comma = has_decimal_comma(language)
        self._sections = [_languages_file()[name] for name in dict.fromkeys(["english", language])]
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.scales: dict[str, int] = self._table("scales")
        self.currencies: dict[str, str] = self._table("currencies")
        self.units = _by_word((group, group) for section in self._sections for group in section["units"])
        self.months = self._series("months", 1)
        self.counts = self._series("counts", 0)

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            body = self._alternatives(name)
            body = body.replace("@source", f"(?:{self._alternatives('source')})")
            body = body.replace(" ... ", _GAP)
            if name == "negation":
                # Portuguese "no" is "in the".
                body = rf"(?!(?:{self._alternatives('filler')})(?!\w))(?:{body})"
            self._patterns[name] = re.compile(rf"(?<!\w)(?:{body})(?!\w)")
        return self._patterns[name]

    def has(self, text: str, *names: str) -> bool:
        """Say whether the text holds a word or phrase of any of the named entries."""
        return any(self[name].search(text) for name in names)

    def is_only(self, text: str, name: str) -> bool:
        """Say whether the text is one word or phrase of the named entry, apart from punctuation around it."""
        return bool(self[name].fullmatch(text.strip(" .!\"'()*")))

    def are_fillers(self, words: Iterable[str]) -> bool:
        """Say whether all these words are fillers, which add nothing to an answer."""
        return all(self["filler"].fullmatch(word) for word in words)

    def _alternatives(self, name: str) -> str:
        """Join an entry's expressions in both languages into one."""
        joined = "|".join(section[name] for section in self._sections if name in section)
        return normalise(joined).replace("| ", "|")

    def _table(self, name: str) -> dict[str, Any]:
        """Read an entry that maps each meaning to its words, and return the meaning of each word."""
        return _by_word(pair for section in self._sections for pair in section.get(name, {}).items())

    def _series(self, name: str, first: int) -> dict[str, int]:
        """Read an entry that lists words in order, such as the months, and number them from `first`."""
        return _by_word(pair for section in self._sections for pair in enumerate(section[name].split(","), first))


def _by_word(groups: Iterable[tuple[Any, str]]) -> dict[str, Any]:
    """Turn pairs such as `(6, "million|mn")` into a map from each word to its meaning."""
    return {word: meaning for meaning, group in groups for word in normalise(group).split("|")}


@cache
def _languages_file() -> Any:
    return yaml.safe_load(resource("languages.yaml").read_text(encoding="utf-8-sig"))


@cache
def words_of(language: Language) -> RuleVocabulary:
    """Return a language's vocabulary, which is built only once."""
    return RuleVocabulary(language)
