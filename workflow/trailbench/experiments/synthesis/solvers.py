"""Which systems may serve as solvers, and how many of them must agree."""

from collections.abc import Sequence

from trailbench.config.roles import ChatModel
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.records import Trial
from trailbench.experiments.synthesis.settings import Solver
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.system import Control


def check_solvers(solvers: Sequence[Solver], answer: ChatModel) -> None:
    """Raise if a solver is a control, or could only repeat another solver's answers."""
    numbers_seen: dict[tuple[object, ...], int] = {}
    for number, solver in enumerate(solvers, 1):
        if isinstance(load_system(solver.system), Control):
            raise TrailbenchError(
                f"synthesis.solvers: `{solver.system}` is a control. A solver must find the evidence for itself."
            )
        model = solver.chat_model(answer)
        # With no temperature set, an endpoint samples at its own.
        sampling = "greedy" if model.temperature == 0 else model.seed
        identity = (solver.system, model.name, model.revision, sampling)
        earlier = numbers_seen.setdefault(identity, number)
        if earlier != number:
            raise TrailbenchError(
                f"synthesis.solvers: solvers {earlier} and {number}, both `{solver.system}`, are not independent. "
                "Give one another `model`, or its own `seed` and a `temperature` above 0."
            )


def count_agreeing(trials: Sequence[Trial]) -> int:
    """Count the trials whose answer agrees with the proposed one."""
    return sum(1 for trial in trials if trial.agrees)


def passes_gate(trials: Sequence[Trial], share: float) -> bool:
    """Say whether at least this share of the solvers agree. Every solver counts, however its attempt ended."""
    return count_agreeing(trials) / len(trials) >= share
