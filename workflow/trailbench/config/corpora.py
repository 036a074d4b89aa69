"""Settings of each corpus format."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from msgspec.structs import replace
from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from trailbench.config.strict import Strict
from trailbench.records.documents import USUAL_READING, Extractor, Reading
from trailbench.storage import digest
from trailbench.text.languages import CODES, Language

FINANCEBENCH_URL = "https://raw.githubusercontent.com/patronus-ai/financebench/cc39aeb4afdf33909ee1412188bf89035950c2eb"

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Scope = Literal["document", "corpus"]


Text = Literal["plain", "structured"]


def _language(value: object) -> object:
    """Takes `Portuguese`, `pt` and `pt-BR` alike."""
    name = str(value).lower()
    return CODES.get(re.split("[-_]", name)[0], name)


LanguageName = Annotated[Language, BeforeValidator(_language)]


def _variables(value: object) -> object:
    names = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(name, str) and re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in names):
        raise ValueError("give the name of an environment variable that holds the password, not the password")
    return names


class _Corpus(Strict):
    scope: Scope = "document"
    role: Literal["development", "unseen"] = "development"
    language: LanguageName = "english"
    text: Text = "plain"
    password_env: Annotated[tuple[str, ...], BeforeValidator(_variables)] = ()
    ocr: bool = USUAL_READING.ocr
    max_file_mb: PositiveFloat = USUAL_READING.max_file_mb
    max_pages: PositiveInt = USUAL_READING.max_pages
    max_seconds: PositiveFloat = USUAL_READING.max_seconds
    max_memory_mb: PositiveFloat = USUAL_READING.max_memory_mb

    def reading(self, cache: Path, extractor: Extractor | None = None) -> Reading:
        """With no extractor, it is for outlines, which do not depend on one, or on `text`."""
        reading = Reading(**self.model_dump(include=set(Reading.__struct_fields__)), cache=str(cache))
        return replace(reading, extractor=extractor, structured=self.text == "structured") if extractor else reading


class FolderCorpus(_Corpus):
    format: Literal["folder"] = "folder"
    documents: UserPath
    questions: UserPath
    top_up: bool = False

    @property
    def has_questions(self) -> bool:
        return self.questions != Path("synthesize")

    @property
    def synthesized(self) -> bool:
        """Whether trailbench is to write its questions, or more of them."""
        return self.top_up or not self.has_questions


class FinanceBenchCorpus(_Corpus):
    format: Literal["financebench"] = "financebench"
    source: str = FINANCEBENCH_URL
    select: Literal["all", "study"] | Annotated[list[str], Field(min_length=1)] = "all"

    @property
    def url(self) -> str | None:
        return self.source.rstrip("/") if self.source.startswith(("http://", "https://")) else None

    def folder(self, cache: Path) -> Path:
        """Where its files lie, or are kept once fetched."""
        return cache / "downloads" / digest(self.url)[:12] if self.url else Path(self.source).expanduser()


class OfficeQACorpus(_Corpus):
    format: Literal["officeqa"] = "officeqa"
    scope: Literal["corpus"] = "corpus"
    source: UserPath
    questions: UserPath | None = None


class BeirCorpus(_Corpus):
    format: Literal["beir"] = "beir"
    scope: Literal["corpus"] = "corpus"
    source: UserPath
    split: str = Field(default="test", pattern=r"^[\w-]+$")


class BuiltinCorpus(_Corpus):
    format: Literal["builtin"] = "builtin"
    seed: int = 0
    companies: int = Field(default=4, ge=1, le=2000)
    years: int = Field(default=2, ge=1, le=10)
    pages: int = Field(default=60, ge=12, le=150)
    questions: int = Field(default=80, ge=0)
    multihop: int = Field(default=200, ge=0, le=450)
    short: int = Field(default=0, ge=0, le=330)

    @model_validator(mode="after")
    def _ask_something(self) -> Self:
        if not self.question_count:
            raise ValueError("one of `questions`, `multihop` and `short` must be at least 1")
        return self

    @property
    def question_count(self) -> int:
        return self.questions + self.multihop + self.short

    @property
    def sizes(self) -> dict[str, int]:
        """The generator's arguments."""
        return self.model_dump(exclude={"format", *_Corpus.model_fields})


Corpus = Annotated[
    FolderCorpus | FinanceBenchCorpus | OfficeQACorpus | BeirCorpus | BuiltinCorpus, Field(discriminator="format")
]
