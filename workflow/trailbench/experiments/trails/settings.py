"""Settings of the trail experiment."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveInt

from trailbench.config.strict import Strict


class TrailSettings(Strict):
    signal: Literal["feedback", "self"] = "feedback"
    passes: PositiveInt = 5
    seeds: PositiveInt = 3
    days_a_pass: NonNegativeFloat = 1.0
    sample: PositiveInt | None = None
