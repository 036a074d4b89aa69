"""Settings of each corpus format."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from trailbench.config.strict import Strict

FINANCEBENCH_URL = "https://raw.githubusercontent.com/patronus-ai/financebench/cc39aeb4afdf33909ee1412188bf89035950c2eb"

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Scope = Literal["document", "corpus"]


class FolderCorpus(Strict):
    format: Literal["folder"] = "folder"
    scope: Scope = "document"
    documents: UserPath
    questions: UserPath


class FinanceBenchCorpus(Strict):
    format: Literal["financebench"] = "financebench"
    scope: Scope = "document"
    source: str = FINANCEBENCH_URL
    select: Literal["all", "study"] | Annotated[list[str], Field(min_length=1)] = "all"


class BuiltinCorpus(Strict):
    format: Literal["builtin"] = "builtin"
    scope: Scope = "document"
    seed: int = 0
    companies: int = Field(default=4, ge=1, le=2000)
    years: int = Field(default=2, ge=1, le=10)
    pages: int = Field(default=60, ge=12, le=150)
    questions: PositiveInt = 80
    multihop: int = Field(default=200, ge=0, le=450)


Corpus = Annotated[FolderCorpus | FinanceBenchCorpus | BuiltinCorpus, Field(discriminator="format")]
