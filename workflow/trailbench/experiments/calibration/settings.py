"""Settings of calibration."""

from pydantic import PositiveInt

from trailbench.config.strict import Strict


class CalibrationSettings(Strict):
    sample: PositiveInt = 200
