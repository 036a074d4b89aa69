"""Which of a study's results are stale, where Snakemake cannot tell by a rule's inputs and parameters.

The workflow asks this module alone. `engine/staleness.py` does the same for the indexes of a `Corpus`.
"""

from collections.abc import Iterable, Sequence
from contextlib import chdir
from pathlib import Path

from trailbench.documents.incremental import Stage
from trailbench.engine.indexes import INDEX_MODULES, index_named, record_of
from trailbench.errors import TrailbenchError
from trailbench.fingerprint import fingerprint
from trailbench.judging.reviews import read_reviews
from trailbench.layout import MADE_FROM, RESULTS, STAGES, UNFINISHED, CorpusFiles
from trailbench.pipeline.last_run import LAST_CONFIG, LastConfig, config_digest
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.reading_plan import ReadingPlan
from trailbench.pipeline.rerun_tokens import current_token, renew_token
from trailbench.records.stored import MadeFrom
from trailbench.storage import digest, file_digest, read_json

MOST_CHANGES_NAMED = 5


def rerun_token(outputs: Sequence[str], inputs: Sequence[str]) -> str:
    """Return a job's `rerun` parameter, which changes if one of its inputs has gone.

    Snakemake deletes the output of a job that fails, and never makes it again while what follows is current.
    """
    output = Path(outputs[0])
    _rerun_if_missing(output, (Path(name) for name in inputs if name.startswith(f"{RESULTS}/")))
    return current_token(output)


def mark_stale_outputs(plan: Plan, last_table: Path) -> None:
    """Before the jobs are planned, mark the outputs that must be made again though nothing that they list changed."""
    for corpus, contents in plan.contents.items():
        files = CorpusFiles(corpus)
        # Trees are written at their documents' own names, which Snakemake cannot always take as outputs.
        _rerun_if_missing(files.index("trees"), map(files.tree, contents.documents()))
        _remove_engines_records(plan, corpus)

    # Only a run that makes the tables can remove the note of a failed one, even if nothing else is left to do.
    if UNFINISHED.exists():
        renew_token(last_table)


def mark_stale_batch(reading: ReadingPlan, corpus: str, stage: Stage, batch: str) -> None:
    """Mark a batch to be read again if a file's output is missing, or a new password or OCR would change it."""
    record = CorpusFiles(corpus).batch(stage, batch)
    if not record.exists():
        return
    outputs = reading.stage(corpus, stage)
    for source in reading.sources(corpus, batch):
        if not outputs.output(source).exists() or outputs.prerequisites_changed(source):
            renew_token(record)
            return


def input_digests(plan: Plan, reading: ReadingPlan) -> dict[str, str]:
    """Return a hash of each thing that the tables follow from, under words that name it to the user."""
    settings = plan.settings
    digests = {
        "the settings": digest(settings.model_dump(mode="json")),
        "the reviews": digest(list(read_reviews(settings.reviews).values())),
    }
    for corpus in plan.corpora:
        digests[f"the documents of {corpus}"] = reading.corpus_content(corpus)
        if plan.corpora[corpus].metadata:
            digests[f"the metadata of {corpus}"] = plan.listing_digest(corpus)
        digests[f"the questions of {corpus}"] = plan.questions_digest(corpus)
    for system, needs in plan.needs.items():
        if needs.variant.answers:
            digests[f"the answers of {system}"] = file_digest(needs.variant.answers)
        else:
            digests[f"the code of {system}"] = plan.code_of(system)
    for scorer in plan.other_scorers:
        digests[f"the code of the scorer {scorer}"] = fingerprint("score_answers", *plan.scorer_modules([scorer]))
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
    if not changed:
        return None
    return f"since its tables were made, there are changes in {', '.join(changed[:MOST_CHANGES_NAMED])}"


def _changed_inputs() -> list[str]:
    """Name the config files that were edited since the last run, or else the other inputs that have changed."""
    last = read_json(LAST_CONFIG, LastConfig)
    edited = [name for name, then in last.files.items() if config_digest(Path(name)) != then]
    if edited:
        return edited
    plan = Plan(last.config)
    then = read_json(MADE_FROM, MadeFrom).inputs if MADE_FROM.exists() else {}
    return [name for name, now in input_digests(plan, ReadingPlan(plan)).items() if then.get(name) != now]


def _rerun_if_missing(output: Path, needed: Iterable[Path]) -> None:
    if output.exists() and not all(path.exists() for path in needed):
        renew_token(output)


def _remove_engines_records(plan: Plan, corpus: str) -> None:
    """Have the workflow rebuild any index that the engine built, since Snakemake has no record of its making."""
    for variant_folders in plan.variant_folders:
        files = CorpusFiles(corpus, variant_folders=variant_folders)
        for name in INDEX_MODULES:
            record = record_of(index_named(name), files)
            if record and record.code:
                files.index(name).unlink()
