"""Whether a folder's tables are those of the last run there, and of its inputs as they now are."""

from collections.abc import Iterable, Mapping
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from trailbench.config.loading import read_config
from trailbench.errors import StorageError, TrailbenchError
from trailbench.fingerprint import fingerprint
from trailbench.judging.reviews import read_reviews
from trailbench.layout import MADE_FROM, RESULTS, RUNTIME, STAGES, UNFINISHED
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.reading_plan import ReadingPlan
from trailbench.records.stored import MadeFrom, Stored
from trailbench.storage import digest, file_digest, read_json, write_bytes, write_json

LAST_CONFIG = RUNTIME / "config.json"


class LastConfig(Stored):
    """The user's settings in the last run, and a hash of each file that they came from."""

    config: dict[str, Any]
    files: dict[str, str]


def note_start() -> None:
    """Leave a note that only a finished run removes, so that it also outlives a kill."""
    write_bytes(UNFINISHED, b"The last run did not finish.\n")


def note_failure(folder: Path = Path()) -> None:
    """Note a run that failed, perhaps before it started. A folder with no results needs no note."""
    if (folder / STAGES).is_dir():
        with suppress(StorageError), chdir(folder):
            note_start()


def note_config(config: Mapping[str, Any], files: Iterable[Path]) -> None:
    """Record the settings. A file in the working folder goes by its place there, so that the folder can be moved."""
    hashes = {}
    for file in files:
        name = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        hashes[str(name)] = digest(repr(read_config(file)))
    write_json(LAST_CONFIG, LastConfig(dict(config), hashes))


def input_digests(plan: Plan, reading: ReadingPlan) -> dict[str, str]:
    """Return a hash of each thing that the tables follow from, under words that name it to the user."""
    settings = plan.settings
    digests = {
        "the settings": digest(settings.model_dump(mode="json")),
        "the reviews": digest(list(read_reviews(settings.reviews).values())),
    }
    for corpus in plan.corpora:
        digests[f"the documents of {corpus}"] = reading.corpus_content(corpus)
        digests[f"the questions of {corpus}"] = plan.questions_digest(corpus)
    for system, needs in plan.needs.items():
        if needs.variant.answers:
            digests[f"the answers of {system}"] = file_digest(needs.variant.answers)
        else:
            script = "import_answers" if needs.is_own else "answer_questions"
            digests[f"the code of {system}"] = fingerprint(script, *needs.modules)
    return digests


def why_outdated(path: Path) -> str | None:
    """Say why the tables in a working folder, or in a results folder, are not current. None means that they are.

    Results that were copied away from their working folder have no inputs beside them to be checked against.
    """
    results = path / RESULTS if (path / STAGES).is_dir() else path
    if (results / UNFINISHED.relative_to(RESULTS)).exists():
        return "its last run failed or has not finished"
    folder = results.resolve().parent
    if not (results.resolve().name == RESULTS.name and (folder / LAST_CONFIG).exists()):
        return None
    with chdir(folder):
        try:
            changed = _changed_inputs()
        except TrailbenchError as error:
            return f"it could no longer be run as it was ({error})"
    return f"since its tables were made, there are changes in {', '.join(changed[:5])}" if changed else None


def _changed_inputs() -> list[str]:
    last = read_json(LAST_CONFIG, LastConfig)
    edited = [name for name, then in last.files.items() if digest(repr(read_config(Path(name)))) != then]
    if edited:
        return edited
    plan = Plan(last.config)
    then = read_json(MADE_FROM, MadeFrom).inputs if MADE_FROM.exists() else {}
    return [name for name, now in input_digests(plan, ReadingPlan(plan)).items() if then.get(name) != now]
