"""Claims that are stated before a run."""

from pathlib import Path
from typing import Literal, Self

import yaml
from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError, model_validator

from trailbench.config.strict import Strict, problems
from trailbench.config.yaml_files import read_yaml
from trailbench.errors import TrailbenchError
from trailbench.resources import PROJECT

Metric = Literal[
    "accuracy",
    "accuracy_lead",
    "token_ratio",
    "hop_fall",
    "cross_talk",
    "locate_recall_at_5",
    "passports_within_contract",
    "broken_links",
]
_REQUIRED: dict[Metric, tuple[str, ...]] = {
    "accuracy": ("system",),
    "accuracy_lead": ("system", "against"),
    "token_ratio": ("system", "against"),
    "hop_fall": ("arm", "split"),
    "cross_talk": ("arm",),
}
USUAL_PLACE = Path("config") / "criteria.yaml"


class Where(Strict):
    corpus: str | None = None
    system: str | None = None
    against: str | None = None
    arm: Literal["control", "global", "conditioned", "memo"] | None = None
    split: Literal["repeated", "related", "unrelated"] | None = None
    least_hops: PositiveInt | None = None


class Criterion(Strict):
    id: str = Field(min_length=1)
    claim: str = Field(min_length=1)
    metric: Metric
    where: Where = Where()
    comparison: Literal[">=", ">", "<=", "<"]
    threshold: float
    least_questions: NonNegativeInt
    source: str = Field(min_length=1)

    @model_validator(mode="after")
    def _check_where(self) -> Self:
        if missing := [key for key in _REQUIRED.get(self.metric, ()) if getattr(self.where, key) is None]:
            raise ValueError(f"the metric {self.metric} needs `where: {{{missing[0]}: ...}}`")
        return self


def read_criteria(path: Path | None) -> list[Criterion]:
    """With no path, those of the working folder, or else those that ship with trailbench."""
    path = path or (USUAL_PLACE if USUAL_PLACE.exists() else PROJECT / USUAL_PLACE)
    try:
        entries = read_yaml(path) or []
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise TrailbenchError(f"The criteria in {path} cannot be read: {error}") from error
    if not isinstance(entries, list):
        raise TrailbenchError(f"{path} must be a list of criteria, each starting `- id:`.")
    criteria: dict[str, Criterion] = {}
    for number, entry in enumerate(entries, 1):
        try:
            criterion = Criterion.model_validate(entry)
        except ValidationError as error:
            raise TrailbenchError(f"{path}, criterion {number}: {'; '.join(problems(error))}") from None
        if criteria.setdefault(criterion.id, criterion) is not criterion:
            raise TrailbenchError(f"{path}: the id `{criterion.id}` is used twice.")
    return list(criteria.values())
