"""Settings of each corpus format."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from trailbench.config.strict import Strict
from trailbench.languages import CODES, Language

FINANCEBENCH_URL = "https://raw.githubusercontent.com/patronus-ai/financebench/cc39aeb4afdf33909ee1412188bf89035950c2eb"

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Scope = Literal["document", "corpus"]


Text = Literal["plain", "structured"]


def _language(value: object) -> object:
    """Takes `Portuguese`, `pt` and `pt-BR` alike."""
    name = str(value).lower()
    return CODES.get(re.split("[-_]", name)[0], name)


LanguageName = Annotated[Language, BeforeValidator(_language)]


class _Corpus(Strict):
    scope: Scope = "document"
    role: Literal["development", "unseen"] = "development"
    language: LanguageName = "english"
    text: Text = "plain"


class FolderCorpus(_Corpus):
    format: Literal["folder"] = "folder"
    documents: UserPath
    questions: UserPath

    @property
    def synthesized(self) -> bool:
        """Whether trailbench is to write its questions."""
        return self.questions == Path("synthesize")


class FinanceBenchCorpus(_Corpus):
    format: Literal["financebench"] = "financebench"
    source: str = FINANCEBENCH_URL
    select: Literal["all", "study"] | Annotated[list[str], Field(min_length=1)] = "all"


class BuiltinCorpus(_Corpus):
    format: Literal["builtin"] = "builtin"
    seed: int = 0
    companies: int = Field(default=4, ge=1, le=2000)
    years: int = Field(default=2, ge=1, le=10)
    pages: int = Field(default=60, ge=12, le=150)
    questions: PositiveInt = 80
    multihop: int = Field(default=200, ge=0, le=450)


Corpus = Annotated[FolderCorpus | FinanceBenchCorpus | BuiltinCorpus, Field(discriminator="format")]
