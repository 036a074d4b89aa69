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

_MARKS = re.compile(r"[\u0300-\u036f\u200b\ufeff`]|\*\*|\\(?=[$%*])")
_PLAIN = str.maketrans({**dict.fromkeys("−–‐‑", "-"), **dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"'), "≈": "="})
# A sign, a decimal point and the ends of "C++" and "BBB-" belong to their word, and any symbol is a word.
_WORD = re.compile(r"""(?:(?<!\w)[-.](?=\d))?\w+(?:(?<=\d)[.,]\d\w*)*(?:[+#]|-(?![\w-]))*|[^\w\s.,;:!?'"()\[\]/—-]""")
_RAISED = re.compile(f"[{SUPERSCRIPTS}]+")


def normalise(text: str) -> str:
    """Folded, with no emphasis, contractions or runs of space. Lines are kept."""
    text = _MARKS.sub("", unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text).translate(_PLAIN)).casefold())
    text = "\n".join(map(fold, text.splitlines()))
    text = text.replace("can't", "cannot").replace("can not", "cannot").replace("n't", " not")
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def tokens(text: str) -> list[str]:
    return _WORD.findall(text)


def any_of(words: Iterable[str]) -> str:
    """An expression that prefers the longest of these plain words."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


class Words:
    """`words["turn"]` is the expression for that entry of the file."""

    def __init__(self, language: Language) -> None:
        self.decimal_comma = has_decimal_comma(language)
        self._entries = [_file()[name] for name in dict.fromkeys(["english", language])]
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.scales: dict[str, int] = self._table("scales")
        self.currencies: dict[str, str] = self._table("currencies")
        self.units = _by_word((group, group) for entry in self._entries for group in entry["units"])
        self.months = self._series("months", 1)
        self.counts = self._series("counts", 0)

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            body = self._joined(name).replace("@source", f"(?:{self._joined('source')})")
            body = body.replace(" ... ", r"(?:'\w{1,2})?(?: [^ \n]{0,30}[^ \n.;]){0,6} ")
            if name == "negation":
                # Portuguese "no" is "in the".
                body = rf"(?!(?:{self._joined('filler')})(?!\w))(?:{body})"
            self._patterns[name] = re.compile(rf"(?<!\w)(?:{body})(?!\w)")
        return self._patterns[name]

    def has(self, text: str, *names: str) -> bool:
        return any(self[name].search(text) for name in names)

    def is_only(self, text: str, name: str) -> bool:
        return bool(self[name].fullmatch(text.strip(" .!\"'()*")))

    def _joined(self, name: str) -> str:
        return normalise("|".join(entry[name] for entry in self._entries if name in entry)).replace("| ", "|")

    def _table(self, name: str) -> dict[str, Any]:
        return _by_word(pair for entry in self._entries for pair in entry.get(name, {}).items())

    def _series(self, name: str, first: int) -> dict[str, int]:
        return _by_word(pair for entry in self._entries for pair in enumerate(entry[name].split(","), first))


def _by_word(groups: Iterable[tuple[Any, str]]) -> dict[str, Any]:
    return {word: meaning for meaning, group in groups for word in normalise(group).split("|")}


@cache
def _file() -> Any:
    return yaml.safe_load(resource("languages.yaml").read_text(encoding="utf-8-sig"))


@cache
def words_of(language: Language) -> Words:
    return Words(language)
