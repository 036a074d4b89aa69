"""Who may serve as a solver, and how many of them must agree."""

from collections.abc import Sequence

from trailbench.config.roles import ChatModel
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.records import Trial
from trailbench.experiments.synthesis.settings import Solver
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.system import Control


def check_solvers(solvers: Sequence[Solver], answer: ChatModel) -> None:
    """Refuses a control, and a solver that could only repeat another."""
    seen: dict[tuple[object, ...], int] = {}
    for number, solver in enumerate(solvers, 1):
        if isinstance(load_system(solver.system), Control):
            raise TrailbenchError(
                f"synthesis.solvers: `{solver.system}` is a control. A solver must find the evidence for itself."
            )
        model = solver.chat_model(answer)
        # With no temperature set, an endpoint samples at its own.
        identity = (solver.system, model.name, model.revision, "greedy" if model.temperature == 0 else model.seed)
        if (twin := seen.setdefault(identity, number)) != number:
            raise TrailbenchError(
                f"synthesis.solvers: solvers {twin} and {number}, both `{solver.system}`, are not independent. "
                "Give one another `model`, or its own `seed` and a `temperature` above 0."
            )


def passes_gate(trials: Sequence[Trial], share: float) -> bool:
    """Every solver counts in the denominator, however its attempt ended."""
    return sum(trial.agrees for trial in trials) / len(trials) >= share
