"""Stems that are the same whether or not a word is typed with its accents."""

import re

import Stemmer

from trailbench.text.folding import fold
from trailbench.text.languages import Language

# The stemmers know these endings only with their accents.
_ENDINGS: dict[Language, str] = {
    "portuguese": "ção ções ão ões ães ável áveis ível íveis ência ências ância âncias ário ários ária árias",
    "spanish": "ción ía ías ían",
    "french": "ée ées ité ités ière ières èrent",
    "italian": "ità erà erò",
}
# For each language, from an ending without its accents to the ending with them.
_ACCENTED = {language: {fold(ending): ending for ending in endings.split()} for language, endings in _ENDINGS.items()}
_BARE_ENDING = {language: re.compile(f"(?:{'|'.join(endings)})$") for language, endings in _ACCENTED.items()}


def stem(word: str, language: Language) -> str:
    """Return the word's stem, without accents."""
    spelt = _with_accented_ending(fold(word), language)
    # A stemmer must not be shared between threads, and its own cache only slows it down.
    return fold(Stemmer.Stemmer(language, 0).stemWord(spelt))


def _with_accented_ending(word: str, language: Language) -> str:
    """Put the accents back on a folded word's ending, as in `informacao` to `informação`."""
    if language not in _ACCENTED:
        return word
    return _BARE_ENDING[language].sub(lambda match: _ACCENTED[language][match.group()], word)
