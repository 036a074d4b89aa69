"""Settings of the trail experiment."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveInt

from trailbench.config.strict import Strict

Signal = Literal["cited", "marked", "feedback", "self"]
"""What an arm is told of each hunt, to learn from."""


class TrailSettings(Strict):
    """The `trails` section of the config."""

    signal: Signal = "cited"
    passes: PositiveInt = 5
    seeds: PositiveInt = 3
    days_a_pass: NonNegativeFloat = 1.0
    sample: PositiveInt | None = None
