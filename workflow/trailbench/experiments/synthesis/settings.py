"""Settings of question synthesis."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveInt, model_validator

from trailbench.config.roles import ChatModel
from trailbench.config.strict import Strict

ATTEMPTS_A_QUESTION = 5
LEAST_TOKENS_A_SOURCE = 100


class Solver(Strict):
    """A system that tries each proposed question. Settings that are left out come from the `answer` model."""

    system: str
    seed: int | None = None
    temperature: NonNegativeFloat | None = None
    model: ChatModel | None = None

    def chat_model(self, answer: ChatModel) -> ChatModel:
        """Return the solver's own model, or else `answer`, with the solver's seed and temperature."""
        sampling = self.model_dump(include={"seed", "temperature"}, exclude_none=True)
        return (self.model or answer).model_copy(update=sampling)


def _expand_name(value: object) -> object:
    """Let the config give a solver as just the name of its system."""
    return {"system": value} if isinstance(value, str) else value


class SynthesisSettings(Strict):
    """The `synthesis` section of the config."""

    questions: PositiveInt = 20
    attempts: PositiveInt | None = None
    # Both retrievers and agents, since the gate favours whatever serves here.
    solvers: list[Annotated[Solver, BeforeValidator(_expand_name)]] = Field(
        default=[Solver(system=name) for name in ("bm25", "hybrid", "iterative", "grep", "tree")], min_length=1
    )
    gate: float = Field(default=0.6, gt=0, le=1)
    sources: int = Field(default=3, ge=1, le=8)
    steps: PositiveInt = 4
    reading_tokens: PositiveInt = 4000
    batch: PositiveInt = 40

    @property
    def most_attempts(self) -> int:
        """Return the limit on attempts, which by default grows with the questions wanted."""
        return self.attempts or self.questions * ATTEMPTS_A_QUESTION

    @property
    def systems(self) -> list[str]:
        """Return the solvers' systems, each once."""
        return list(dict.fromkeys(solver.system for solver in self.solvers))

    @model_validator(mode="after")
    def _check_limits_allow_enough(self) -> Self:
        if self.most_attempts < self.questions:
            raise ValueError(f"{self.attempts} `attempts` cannot give {self.questions} `questions`; change either")
        if self.reading_tokens < self.sources * LEAST_TOKENS_A_SOURCE:
            raise ValueError(f"`reading_tokens` must be at least {LEAST_TOKENS_A_SOURCE} for each of `sources`")
        return self
