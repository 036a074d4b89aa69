"""Reading the criteria: claims that are stated before a run, and checked against its results."""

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
    "usd_per_1000",
    "median_seconds",
    "p95_seconds",
    "any_gold_read",
    "all_gold_read",
    "hop_fall",
    "cross_talk",
    "locate_recall_at_5",
    "passports_within_contract",
    "broken_links",
]
# The keys of `where` that each metric needs.
_REQUIRED_KEYS: dict[Metric, tuple[str, ...]] = {
    "accuracy": ("system",),
    "accuracy_lead": ("system", "against"),
    "token_ratio": ("system", "against"),
    "usd_per_1000": ("system",),
    "median_seconds": ("system",),
    "p95_seconds": ("system",),
    "any_gold_read": ("system",),
    "all_gold_read": ("system",),
    "hop_fall": ("arm", "split"),
    "cross_talk": ("arm",),
}
DEFAULT_PATH = Path("config") / "criteria.yaml"
REPRODUCTION = "reproduction"
"""The value of the `criteria` setting that selects the criteria that ship with trailbench."""
# In a checkout, users write their own criteria in the shipped file, so the shipped ones are known by their ids.
REPRODUCTION_IDS = frozenset(
    [
        "hops_fall_global",
        "hops_fall_conditioned",
        "hops_fall_memo",
        "related_gain",
        "unrelated_no_loss",
        "no_cross_talk_global",
        "no_cross_talk_conditioned",
        "navigator_beats_top_k",
        "navigator_tokens",
        "locate_recall",
        "passports_within_contract",
        "no_broken_link",
        "tree_beats_hybrid",
    ]
)


class Where(Strict):
    """The part of the results on which a criterion is measured."""

    corpus: str | None = None
    system: str | None = None
    against: str | None = None
    arm: Literal["control", "global", "conditioned", "memo"] | None = None
    split: Literal["repeated", "related", "unrelated"] | None = None
    least_hops: PositiveInt | None = None


class Criterion(Strict):
    """A claim, stated as a comparison of one metric with a threshold."""

    id: str = Field(min_length=1)
    claim: str = Field(min_length=1)
    metric: Metric
    where: Where = Where()
    comparison: Literal[">=", ">", "<=", "<"]
    threshold: float
    least_questions: NonNegativeInt = 0
    source: str = Field(default="this study", min_length=1)

    @model_validator(mode="after")
    def _check_where(self) -> Self:
        for key in _REQUIRED_KEYS.get(self.metric, ()):
            if getattr(self.where, key) is None:
                raise ValueError(f"the metric {self.metric} needs `where: {{{key}: ...}}`")
        return self


def has_own_criteria() -> bool:
    """Say whether the working folder has a criteria file other than the one that ships with trailbench."""
    return DEFAULT_PATH.exists() and not DEFAULT_PATH.samefile(PROJECT / DEFAULT_PATH)


def read_criteria(setting: Path | None) -> list[Criterion]:
    """Return the criteria that the setting names, or with no setting any that the user wrote in the working folder."""
    if setting:
        return _read(PROJECT / DEFAULT_PATH if str(setting) == REPRODUCTION else setting)
    if not DEFAULT_PATH.exists():
        return []
    criteria = _read(DEFAULT_PATH)
    if has_own_criteria():
        return criteria
    return [criterion for criterion in criteria if criterion.id not in REPRODUCTION_IDS]


def _read(path: Path) -> list[Criterion]:
    """Read and validate a criteria file."""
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
        if criterion.id in criteria:
            raise TrailbenchError(f"{path}: the id `{criterion.id}` is used twice.")
        criteria[criterion.id] = criterion
    return list(criteria.values())
