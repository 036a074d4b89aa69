"""Writing down, as a run ends, what it was made from."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from trailbench.analysis.rows import Tables
from trailbench.analysis.study import CorpusRun, Outcome, Study
from trailbench.engine.needs import Needs
from trailbench.fingerprint import SCRIPTS, WORKFLOW, users_files
from trailbench.hardware import describe_machine
from trailbench.models.billing.prices import token_price
from trailbench.report.bundles.allowed import hashed, label, public_config, public_tables
from trailbench.report.bundles.archive import pack
from trailbench.report.bundles.contents import RUN_BUNDLE, CorpusHashes, Provenance
from trailbench.report.provenance import commit, full_config, software
from trailbench.resources import LIBRARY, PROJECT
from trailbench.storage import digest, file_digest, write_bytes

_DIGITS = 16


def record_run(study: Study, tables: Tables) -> None:
    """Writes RUN_BUNDLE. The tables must be complete."""
    public, withheld = public_tables(tables)
    bills = {
        (run.name, system, label(each.question.id)): _billed(run, each)
        for run in study.runs
        for system, outcomes in run.outcomes.items()
        for each in outcomes
    }
    for row in public.get("verdicts", []):
        row["billed_usd"] = bills[row["corpus"], row["system"], row["id"]]
    provenance = Provenance(
        date=datetime.now(UTC).date().isoformat(),
        commit=commit(),
        hardware=describe_machine(),
        software=software(),
        code={name: _hash(files) for name, files in _code(study.runs[0].needs)},
        resources={name: _hash(files) for name, files in _resources()},
        corpora={run.name: _corpus(run) for run in study.runs},
        tables=list(public),
        withheld=withheld,
    )
    write_bytes(RUN_BUNDLE, pack(provenance, public_config(full_config(study.settings)), public))


def _billed(run: CorpusRun, outcome: Outcome) -> float | None:
    """The cost that follows from tokens, at list prices. The rest follows from time, and is no steadier than that."""
    if outcome.answer.reported:
        return outcome.answer.reported.usd
    models = run.needs[outcome.system].config.models
    priced = {role: used for role, used in outcome.usage.items() if token_price(getattr(models, role))}
    return run.usd(priced, outcome.system) if priced else None


def _corpus(run: CorpusRun) -> CorpusHashes:
    return CorpusHashes(
        {hashed(each.id): each.sha256[:_DIGITS] for each in run.manifest.documents},
        {
            label(each.id): digest([each.question, each.answer, each.document, each.evidence])[:_DIGITS]
            for each in run.questions.values()
        },
        dict(_asked_at(run)),
    )


def _asked_at(run: CorpusRun) -> Iterator[tuple[str, float]]:
    """Yield each live system with the time of its oldest answer."""
    for system, outcomes in run.outcomes.items():
        reports = [each.answer.reported for each in outcomes]
        times = [each.asked_at for each in reports if each and each.asked_at]
        if times:
            yield system, min(times)


def _code(systems: dict[str, Needs]) -> Iterator[tuple[str, Iterable[Path]]]:
    yield "workflow", [PROJECT / "Snakefile", *PROJECT.glob("rules/*.smk"), *WORKFLOW.glob("*.smk")]
    yield "scripts", SCRIPTS.glob("*.py")
    yield "trailbench", LIBRARY.glob("*.py")
    for package in sorted(path.parent for path in LIBRARY.glob("*/__init__.py")):
        yield f"trailbench.{package.name}", package.rglob("*.py")
    for system, needs in systems.items():
        if files := [file for module in needs.modules for file in users_files(module)]:
            yield system, files


def _resources() -> Iterator[tuple[str, Iterable[Path]]]:
    """Each prompt by itself, and the rest by folder."""
    root = PROJECT / "resources"
    for path in sorted({*root.glob("[!.]*"), *root.glob("prompts/*.md")} - {root / "prompts"}):
        yield path.relative_to(root).as_posix(), filter(Path.is_file, [path, *path.rglob("[!.]*")])


def _hash(files: Iterable[Path]) -> str:
    """By their bytes, since a syntax tree differs from one Python to the next."""
    return digest(sorted((path.name, file_digest(path)) for path in files))[:_DIGITS]
