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


def _language_name(value: object) -> object:
    """Return a language's name in lower case, so that `Portuguese`, `pt` and `pt-BR` all give `portuguese`."""
    name = str(value).lower()
    code = re.split("[-_]", name)[0]
    return CODES.get(code, name)


LanguageName = Annotated[Language, BeforeValidator(_language_name)]


def _variable_names(value: object) -> object:
    """Turn nothing, one name or several into a list, and check that each could name an environment variable."""
    if value is None:
        return []
    names = value if isinstance(value, list | tuple) else [value]
    for name in names:
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise ValueError("give the name of an environment variable that holds the password, not the password")
    return names


class _Corpus(Strict):
    """The settings that corpora of every format have."""

    scope: Scope = "document"
    role: Literal["development", "unseen"] = "development"
    language: LanguageName = "english"
    text: Text = "plain"
    metadata: UserPath | None = None
    figures: Literal["ocr", "model"] = "ocr"
    password_env: Annotated[tuple[str, ...], BeforeValidator(_variable_names)] = ()
    ocr: bool = USUAL_READING.ocr
    max_file_mb: PositiveFloat = USUAL_READING.max_file_mb
    max_pages: PositiveInt = USUAL_READING.max_pages
    max_seconds: PositiveFloat = USUAL_READING.max_seconds
    max_memory_mb: PositiveFloat = USUAL_READING.max_memory_mb

    def reading(self, cache: Path, extractor: Extractor | None = None) -> Reading:
        """Return the options with which this corpus's files are read.

        Leave out `extractor` when reading outlines, which depend neither on it nor on `text`.
        """
        shared_fields = self.model_dump(include=set(Reading.__struct_fields__))
        reading = Reading(**shared_fields, cache=str(cache))
        if not extractor:
            return reading
        return replace(
            reading, extractor=extractor, structured=self.text == "structured", described=self.figures == "model"
        )


class FolderCorpus(_Corpus):
    """The user's own documents, with a question file or with `questions: synthesize`."""

    format: Literal["folder"] = "folder"
    documents: UserPath
    questions: UserPath
    top_up: bool = False

    @property
    def has_questions(self) -> bool:
        """Say whether the user gave a question file."""
        return self.questions != Path("synthesize")

    @property
    def synthesized(self) -> bool:
        """Say whether trailbench is to write this corpus's questions, or more of them."""
        return self.top_up or not self.has_questions


class FinanceBenchCorpus(_Corpus):
    """The FinanceBench data set, from a URL or a local folder."""

    format: Literal["financebench"] = "financebench"
    source: str = FINANCEBENCH_URL
    select: Literal["all", "study"] | Annotated[list[str], Field(min_length=1)] = "all"

    @property
    def url(self) -> str | None:
        """Return `source` if it is a URL, and None if it is a folder."""
        return self.source.rstrip("/") if self.source.startswith(("http://", "https://")) else None

    def folder(self, cache: Path) -> Path:
        """Return the folder that holds the data set's files, or that will once they are downloaded."""
        if self.url:
            return cache / "downloads" / digest(self.url)[:12]
        return Path(self.source).expanduser()


class OfficeQACorpus(_Corpus):
    """A local copy of the OfficeQA data set."""

    format: Literal["officeqa"] = "officeqa"
    scope: Literal["corpus"] = "corpus"
    source: UserPath
    questions: UserPath | None = None


class BeirCorpus(_Corpus):
    """A local data set in BEIR's layout."""

    format: Literal["beir"] = "beir"
    scope: Literal["corpus"] = "corpus"
    source: UserPath
    split: str = Field(default="test", pattern=r"^[\w-]+$")


class BuiltinCorpus(_Corpus):
    """The corpus that trailbench generates from a seed."""

    format: Literal["builtin"] = "builtin"
    seed: int = 0
    companies: int = Field(default=4, ge=1, le=2000)
    years: int = Field(default=2, ge=1, le=10)
    pages: int = Field(default=60, ge=12, le=150)
    questions: int = Field(default=80, ge=0)
    multihop: int = Field(default=200, ge=0, le=450)
    short: int = Field(default=0, ge=0, le=330)

    @model_validator(mode="after")
    def _require_questions(self) -> Self:
        if not self.question_count:
            raise ValueError("one of `questions`, `multihop` and `short` must be at least 1")
        return self

    @property
    def question_count(self) -> int:
        return self.questions + self.multihop + self.short

    @property
    def sizes(self) -> dict[str, int]:
        """Return the arguments for the corpus generator."""
        return self.model_dump(exclude={"format", *_Corpus.model_fields})


Corpus = Annotated[
    FolderCorpus | FinanceBenchCorpus | OfficeQACorpus | BeirCorpus | BuiltinCorpus, Field(discriminator="format")
]
