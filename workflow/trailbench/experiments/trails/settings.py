"""Settings of the trail experiment."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveInt

from trailbench.config.strict import Strict

Signal = Literal["cited", "marked", "feedback", "self"]


class TrailSettings(Strict):
    signal: Signal = "cited"
    passes: PositiveInt = 5
    seeds: PositiveInt = 3
    days_a_pass: NonNegativeFloat = 1.0
    sample: PositiveInt | None = None
