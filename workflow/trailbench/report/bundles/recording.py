"""Write a run's bundle as the run ends, with a record of what it was made from."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from trailbench.analysis.outcome import Outcome
from trailbench.analysis.rows import Tables
from trailbench.analysis.study import CorpusRun, Study
from trailbench.engine.needs import Needs
from trailbench.fingerprint import SCRIPTS, WORKFLOW, users_files
from trailbench.hardware import describe_machine
from trailbench.models.billing.prices import token_price
from trailbench.report.bundles.allowed import hashed, public_config, public_id, public_tables
from trailbench.report.bundles.archive import pack
from trailbench.report.bundles.contents import RUN_BUNDLE, CorpusHashes, Provenance
from trailbench.report.provenance import commit, full_config, software
from trailbench.resources import LIBRARY, PROJECT
from trailbench.storage import digest, file_digest, write_bytes

_HASH_DIGITS = 16


def record_run(study: Study, tables: Tables) -> None:
    """Write the run's bundle to `RUN_BUNDLE`. The tables must be complete."""
    public, withheld = public_tables(tables)
    bills = _bills(study)
    for row in public.get("verdicts", []):
        row["billed_usd"] = bills[row["corpus"], row["system"], row["id"], row["repeat"]]
    provenance = Provenance(
        date=datetime.now(UTC).date().isoformat(),
        commit=commit(),
        hardware=describe_machine(),
        software=software(),
        code={name: _hash_files(files) for name, files in _code_files(study.runs[0].needs)},
        resources={name: _hash_files(files) for name, files in _resource_files()},
        corpora={run.name: _corpus_hashes(run) for run in study.runs},
        tables=list(public),
        withheld=withheld,
    )
    write_bytes(RUN_BUNDLE, pack(provenance, public_config(full_config(study.settings)), public))


def _bills(study: Study) -> dict[tuple[str, str, str, int], float | None]:
    """Return what each answer was billed, by corpus, system, the question's public id and repeat."""
    bills = {}
    for run in study.runs:
        for system, outcomes in run.outcomes.items():
            for outcome in outcomes:
                bills[run.name, system, public_id(outcome.question.id), outcome.answer.repeat] = _billed_usd(
                    run, outcome
                )
    return bills


def _billed_usd(run: CorpusRun, outcome: Outcome) -> float | None:
    """Return the part of an answer's cost that follows from tokens, at list prices.

    The rest follows from time, and so varies too much between runs to be compared.
    """
    if outcome.answer.reported:
        return outcome.answer.reported.usd
    models = run.needs[outcome.system].config.models
    priced = {role: usage for role, usage in outcome.usage.items() if token_price(getattr(models, role))}
    return run.costs.of_usage(priced, outcome.system) if priced else None


def _corpus_hashes(run: CorpusRun) -> CorpusHashes:
    """Hash each document of a corpus, and each question together with its gold data."""
    documents = {hashed(document.id): document.sha256[:_HASH_DIGITS] for document in run.manifest.documents}
    questions = {}
    for question in run.questions.values():
        content: list[object] = [question.question, question.answer, question.document, question.evidence]
        if question.history:
            content.append(question.history)
        questions[public_id(question.id)] = digest(content)[:_HASH_DIGITS]
    return CorpusHashes(documents, questions, dict(_asked_at(run)))


def _asked_at(run: CorpusRun) -> Iterator[tuple[str, float]]:
    """Yield each live system with the time of its oldest answer."""
    for system, outcomes in run.outcomes.items():
        reports = [outcome.answer.reported for outcome in outcomes]
        times = [report.asked_at for report in reports if report and report.asked_at]
        if times:
            yield system, min(times)


def _code_files(systems: dict[str, Needs]) -> Iterator[tuple[str, Iterable[Path]]]:
    """Yield the name and the files of each part of the code: the workflow, each package, and each user's system."""
    yield "workflow", [PROJECT / "Snakefile", *PROJECT.glob("rules/*.smk"), *WORKFLOW.glob("*.smk")]
    yield "scripts", SCRIPTS.glob("*.py")
    yield "trailbench", LIBRARY.glob("*.py")
    for package in sorted(path.parent for path in LIBRARY.glob("*/__init__.py")):
        yield f"trailbench.{package.name}", package.rglob("*.py")
    for system, needs in systems.items():
        files = [file for module in needs.modules for file in users_files(module)]
        if files:
            yield system, files


def _resource_files() -> Iterator[tuple[str, Iterable[Path]]]:
    """Yield the name and the files of each prompt, and of each other file or folder at the top of resources/."""
    root = PROJECT / "resources"
    prompts = root / "prompts"
    others = [path for path in root.glob("[!.]*") if path != prompts]
    for resource in sorted([*others, *prompts.glob("*.md")]):
        files = [path for path in [resource, *resource.rglob("[!.]*")] if path.is_file()]
        yield resource.relative_to(root).as_posix(), files


def _hash_files(files: Iterable[Path]) -> str:
    """Hash files by their names and bytes. A syntax tree would differ from one Python to the next."""
    return digest(sorted((path.name, file_digest(path)) for path in files))[:_HASH_DIGITS]
