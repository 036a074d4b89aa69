"""Settings of calibration."""

from pydantic import PositiveInt

from trailbench.config.strict import Strict


class CalibrationSettings(Strict):
    """The `calibration` section of the config."""

    sample: PositiveInt = 200
    """How many of the graded answers the model judge is tried on."""
