"""Finding a scorer by its name in the config: a file of `scorers/`, or else a module of the user's."""

from functools import cache

from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.judging import scorers
from trailbench.judging.scorer import Scorer
from trailbench.plugins import Plugins

CORRECTNESS = "correctness"

SCORERS = Plugins(scorers, "scorer")


@cache
def load_scorer(name: str) -> Scorer:
    """Return the `SCORER` of the module with this name."""
    scorer, file = SCORERS.load(name)
    if not isinstance(scorer, Scorer):
        raise TrailbenchError(f"scorers: `{name}` ({file}) must set SCORER to a Scorer of trailbench.judging.")
    return scorer


def other_scorers(settings: Settings) -> list[str]:
    """Return the names of a study's scorers other than correctness, which always runs."""
    return [name for name in settings.scorers or [] if name != CORRECTNESS]
