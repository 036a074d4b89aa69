"""The model answers that FinanceBench's authors had people grade (Islam et al., 2023), in its `results` folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from trailbench.documents.jsonl import read_rows
from trailbench.errors import TrailbenchError

Label = Literal["correct", "incorrect", "refused"]

LABELS: dict[str, Label] = {"Correct Answer": "correct", "Incorrect Answer": "incorrect", "Refusal": "refused"}
GRADED_FILES = (
    "claude-2_inContext.jsonl",
    "claude-2_inContext_reverse.jsonl",
    "gpt-4-1106-preview_closedBook.jsonl",
    "gpt-4-1106-preview_inContext.jsonl",
    "gpt-4-1106-preview_inContext_reverse.jsonl",
    "gpt-4-1106-preview_oracle.jsonl",
    "gpt-4-1106-preview_oracle_reverse.jsonl",
    "gpt-4-1106-preview_sharedStore.jsonl",
    "gpt-4-1106-preview_singleStore.jsonl",
    "gpt-4_closedBook.jsonl",
    "gpt-4_oracle.jsonl",
    "gpt-4_oracle_reverse.jsonl",
    "gpt-4_sharedStore.jsonl",
    "gpt-4_singleStore.jsonl",
    "llama2_sharedStore.jsonl",
    "llama2_singleStore.jsonl",
)


@dataclass(frozen=True)
class Graded:
    """A model's answer with the label that people gave it. `id` is its file's stem, a colon and its question's id."""

    id: str
    question: str
    gold: str
    answer: str
    label: Label

    @property
    def question_id(self) -> str:
        return self.id.rpartition(":")[2]


def read_graded(folder: Path) -> list[Graded]:
    """Read the graded answers of every JSONL file in a folder."""
    paths = sorted(path for path in folder.glob("*.jsonl") if not path.name.startswith("."))
    graded: dict[str, Graded] = {}
    for path in paths:
        for location, row in read_rows(path):
            name = _text(row, "financebench_id", location)
            question = _text(row, "question", location)
            gold = _text(row, "gold_answer", location)
            answer = _text(row, "model_answer", location)
            label = _text(row, "label", location)
            if label not in LABELS:
                raise TrailbenchError(f"{location}: the label `{label}` is not one of {', '.join(LABELS)}.")
            key = f"{path.stem}:{name}"
            if key in graded:
                raise TrailbenchError(f"{location}: {name} is graded twice in this file.")
            graded[key] = Graded(key, question, gold, answer, LABELS[label])
    if not graded:
        raise TrailbenchError(f"{folder} has no graded answers. It should be FinanceBench's `results` folder.")
    return list(graded.values())


def _text(row: dict[str, Any], field: str, location: str) -> str:
    """Return a row's field as text, or raise an error that gives the row's location."""
    if field not in row:
        raise TrailbenchError(f"{location}: `{field}` is missing.")
    value = row[field]
    # A table's empty cell is exported as null or NaN, and a float here can only be that.
    if field == "model_answer" and (value is None or isinstance(value, float)):
        return ""
    if not isinstance(value, str | int):
        raise TrailbenchError(f"{location}: `{field}` must be text or a number.")
    return str(value).strip()
