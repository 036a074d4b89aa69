"""Entries of `scorers`: a scorer's name, or a team's own rubric."""

from typing import Annotated

from pydantic import Discriminator, Field, Tag

from trailbench.config.strict import Strict


class Rubric(Strict):
    """A question about an answer, in a sentence, for the judge to answer with yes or no."""

    name: str = Field(pattern=r"^\w[\w.-]{0,59}$")
    rubric: str = Field(min_length=1)

    def __str__(self) -> str:
        return self.name


ScorerEntry = Annotated[
    Annotated[str, Tag("name")] | Annotated[Rubric, Tag("own")],
    Discriminator(lambda entry: "name" if isinstance(entry, str) else "own"),
]
"""`str(entry)` is the scorer's name."""
