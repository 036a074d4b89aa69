"""Settings of the trail experiment, and of calibration."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveInt

from trailbench.config.strict import Strict

EXPERIMENTS = ("trails", "calibration")


class TrailSettings(Strict):
    signal: Literal["feedback", "self"] = "feedback"
    passes: PositiveInt = 5
    seeds: PositiveInt = 3
    days_a_pass: NonNegativeFloat = 1.0
    sample: PositiveInt | None = None


class CalibrationSettings(Strict):
    sample: PositiveInt = 200
