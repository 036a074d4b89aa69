"""A first config, for a folder of documents."""

import math
import os
import re
import shlex
from pathlib import Path
from string import Template

import yaml

from trailbench.config.corpora import FolderCorpus, Scope
from trailbench.datasets.question_sets import load_questions
from trailbench.documents.folder import find_documents
from trailbench.errors import TrailbenchError
from trailbench.layout import CONFIG
from trailbench.resources import PROJECT

_QUESTION_FILE = re.compile(r"(\w[\w -]*[ _-])?(questions|qa)([ _-][\w -]*)?\.(jsonl?|[ct]sv|xlsx)", re.IGNORECASE)


def write_config(folder: Path, config: Path, questions: Path | None, scope: Scope = "corpus") -> str:
    """Returns what to tell the user."""
    written = _as_written(folder)
    find_documents(written)
    if questions:
        said = [_describe(written, _as_written(questions))]
    else:
        questions, said = _find_questions(written)
    text = Template((PROJECT / "config" / "init.yaml").read_text(encoding="utf-8")).substitute(
        documents=_quoted(written),
        questions=_quoted(_as_written(questions)) if questions else "synthesize",
        scope=scope,
    )
    try:
        with config.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise TrailbenchError(f"{config} exists, and was left as it is. Name another file with --output.") from None
    except OSError as error:
        raise TrailbenchError(f"{config} cannot be written: {error.strerror}.") from error
    if scope == "corpus":
        said.append(
            "Each question is asked of all the documents. If yours do not say which they mean, set `scope: document`."
        )
    flag = "" if config == CONFIG else f" --configfile {shlex.quote(str(config))}"
    steps = {
        "doctor": "what a run would find, and what to mend",
        "estimate": "calls, hours and cost",
        "run": "the study",
    }
    commands = [f"  {f'trailbench {name}{flag}':<{21 + len(flag)}}# {purpose}" for name, purpose in steps.items()]
    return "\n".join([f"Wrote {config}. Choose your models there.", *said, "", "Next, in this folder:", *commands])


def _find_questions(folder: Path) -> tuple[Path | None, list[str]]:
    """The one file that is named as questions and reads as such: among the documents, or else beside them, or here."""
    said = []
    for place in {each.resolve(): each for each in (folder, folder.parent, Path())}.values():
        usable = {}
        for path in sorted(path for path in place.glob("*") if _QUESTION_FILE.fullmatch(path.name)):
            try:
                usable[path] = _describe(folder, _as_written(path))
            except TrailbenchError as error:
                said.append(f"Passed over {path}: {error}")
        if len(usable) == 1:
            return next(iter(usable)), [*said, *usable.values()]
        if usable:
            said.append(f"Any of these may hold the questions: {', '.join(map(str, usable))}.")
            break
    return None, [*said, "It says `questions: synthesize`, so a model will write them. To use a file, name it there."]


def _describe(folder: Path, questions: Path) -> str:
    corpus = FolderCorpus(documents=folder, questions=questions)
    if corpus.synthesized:
        return "A model will write the questions."
    return f"Questions: {len(load_questions('mine', corpus, Path()))}, from {questions}."


def _as_written(path: Path) -> Path:
    if os.fsencode(path).decode(errors="replace") != str(path):
        raise TrailbenchError(f"The name {str(path)!a} is not UTF-8, so no config can hold it. Rename it.")
    if not str(path).startswith("~"):
        return path
    # In a config, a leading ~ means a home folder.
    return path.absolute() if path.exists() else Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def _quoted(path: Path) -> str:
    return yaml.safe_dump(str(path), default_style='"', allow_unicode=True, width=math.inf).rstrip("\n")
