"""`trailbench init`: write a first config for a folder of documents."""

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

# Matches names such as "questions.csv", "qa.jsonl" and "2024 test-questions_v2.xlsx".
_QUESTION_FILE = re.compile(r"(\w[\w -]*[ _-])?(questions|qa)([ _-][\w -]*)?\.(jsonl?|[ct]sv|xlsx)", re.IGNORECASE)


def write_config(folder: Path, config: Path, questions: Path | None, scope: Scope = "corpus") -> str:
    """Write a config for a folder of documents, and return what to tell the user."""
    documents = _path_for_config(folder)
    find_documents(documents)  # called for the error that it raises if the folder is of no use
    if questions:
        notes = [_describe_questions(documents, _path_for_config(questions))]
    else:
        questions, notes = _find_questions(documents)

    template = Template((PROJECT / "config" / "init.yaml").read_text(encoding="utf-8"))
    text = template.substitute(
        documents=_yaml_string(documents),
        questions=_yaml_string(_path_for_config(questions)) if questions else "synthesize",
        scope=scope,
    )
    _write_new_file(config, text)

    if scope == "corpus":
        notes.append(
            "Each question is asked of all the documents. If yours do not say which they mean, set `scope: document`."
        )
    lines = [f"Wrote {config}. Choose your models there.", *notes, "", "Next, in this folder:", *_next_commands(config)]
    return "\n".join(lines)


def _write_new_file(config: Path, text: str) -> None:
    try:
        with config.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise TrailbenchError(f"{config} exists, and was left as it is. Name another file with --output.") from None
    except OSError as error:
        raise TrailbenchError(f"{config} cannot be written: {error.strerror}.") from error


def _next_commands(config: Path) -> list[str]:
    """Return the commands to run next, one a line, with their comments aligned."""
    flag = "" if config == CONFIG else f" --configfile {shlex.quote(str(config))}"
    purposes = {
        f"trailbench doctor{flag}": "what a run would find, and what to mend",
        f"trailbench estimate{flag}": "calls, hours and cost",
        f"trailbench run{flag}": "the study",
    }
    width = max(len(command) for command in purposes)
    return [f"  {command:<{width}}  # {purpose}" for command, purpose in purposes.items()]


def _find_questions(documents: Path) -> tuple[Path | None, list[str]]:
    """Look for the question file, and return it, or None, with notes for the user.

    The file must be named like a question file, be readable as one, and be the only such file in its folder. The
    documents' folder is searched first, then its parent, then the working folder.
    """
    notes = []
    distinct_folders = {folder.resolve(): folder for folder in (documents, documents.parent, Path())}
    for folder in distinct_folders.values():
        candidates = sorted(path for path in folder.glob("*") if _QUESTION_FILE.fullmatch(path.name))
        usable = {}
        for path in candidates:
            try:
                usable[path] = _describe_questions(documents, _path_for_config(path))
            except TrailbenchError as error:
                notes.append(f"Passed over {path}: {error}")
        if len(usable) == 1:
            path, description = usable.popitem()
            return path, [*notes, description]
        if usable:
            notes.append(f"Any of these may hold the questions: {', '.join(map(str, usable))}.")
            break
    notes.append("It says `questions: synthesize`, so a model will write them. To use a file, name it there.")
    return None, notes


def _describe_questions(documents: Path, questions: Path) -> str:
    """Return a sentence on where the questions come from. Raise an error if their file cannot be read."""
    corpus = FolderCorpus(documents=documents, questions=questions)
    if corpus.synthesized:
        return "A model will write the questions."
    count = len(load_questions("mine", corpus, Path()))
    return f"Questions: {count}, from {questions}."


def _path_for_config(path: Path) -> Path:
    """Return a path in a form that means the same when it is read back from a config."""
    if os.fsencode(path).decode(errors="replace") != str(path):
        raise TrailbenchError(f"The name {str(path)!a} is not UTF-8, so no config can hold it. Rename it.")
    if not str(path).startswith("~"):
        return path
    # In a config, a leading ~ means a home folder. Here it may also be part of a real name.
    if path.exists():
        return path.absolute()
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def _yaml_string(path: Path) -> str:
    """Return a path as a quoted YAML string on one line."""
    return yaml.safe_dump(str(path), default_style='"', allow_unicode=True, width=math.inf).rstrip("\n")
