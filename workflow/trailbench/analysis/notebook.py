"""`trailbench.outcomes`: a study's results as a DataFrame, for a notebook."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from trailbench.analysis.costs import Costs
from trailbench.analysis.frame import outcomes_frame
from trailbench.analysis.outcome import read_outcomes
from trailbench.config.settings import Settings
from trailbench.datasets.clusters import cluster_questions
from trailbench.engine.store import Store
from trailbench.errors import TrailbenchError
from trailbench.judging.scorer_registry import other_scorers
from trailbench.layout import RESULTS, CorpusFiles
from trailbench.records.gold import Question
from trailbench.storage import read_lines
from trailbench.systems.base.registry import load_system, system_names
from trailbench.systems.base.system import Control

if TYPE_CHECKING:
    from pandas import DataFrame


def outcomes(results: str | PathLike[str] = RESULTS) -> "DataFrame":
    """Return a row for each corpus, system, question and repeat, with its scores, usage and the question's columns.

    `results` is a study's `results/` folder, or its working folder. Each corpus has the systems of its last run.
    """
    import pandas

    folder = Path(results).expanduser().resolve()
    if not _judged_corpora(folder):
        folder /= RESULTS
    corpora = _judged_corpora(folder)
    if not corpora:
        raise TrailbenchError(f"{results} holds no judged answers. Give the results folder of a study that has run.")
    return pandas.concat([_frame(CorpusFiles(root.name, root)) for root in corpora], ignore_index=True)


def _judged_corpora(folder: Path) -> list[Path]:
    """Return the folder of each corpus that has judgments."""
    return sorted({path.parents[1] for path in folder.glob("*/judgments/*.jsonl")})


def _frame(files: CorpusFiles) -> "DataFrame":
    """Return the frame of one corpus, under the settings that were saved with it."""
    settings = Store.open(files.root, {}).settings
    questions = read_lines(files.questions, Question)
    scorers = [str(entry) for entry in other_scorers(settings, questions)]
    by_system = {
        system: read_outcomes(files, system, _is_control(system, settings), scorers)
        for system in settings.systems
        if files.judgments(system).exists()
    }
    _, clusters = cluster_questions(questions, settings.claim)
    return outcomes_frame(files.corpus, by_system, clusters, Costs(settings), scorers)


def _is_control(system: str, settings: Settings) -> bool:
    """Say whether a system is a control. A user's module is not imported for that: a notebook may run anywhere."""
    name = settings.variants[system].use if system in settings.variants else system
    return name is not None and name in system_names() and isinstance(load_system(name), Control)
