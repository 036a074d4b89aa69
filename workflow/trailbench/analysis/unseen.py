"""Whether an unseen corpus still is. The ledger keeps what it was first scored with."""

from collections.abc import Iterator, Mapping
from typing import Any

from trailbench.analysis.rows import FailureRow
from trailbench.analysis.study import CorpusRun
from trailbench.config.roles import PLUMBING
from trailbench.models.billing.ledger import Ledger, Note
from trailbench.resources import PROJECT
from trailbench.storage import digest, file_digest

# What could have been tuned. Addresses, prices, budgets and the choice of systems and questions could not.
_SETTINGS = {
    "extractor",
    "chunks",
    "search",
    "reading",
    "prompt",
    "agent",
    "tree",
    "forest",
    "summaries",
    "tolerance",
    "models",
}


def check_unseen(run: CorpusRun) -> Iterator[FailureRow]:
    """Note what an unseen corpus is first scored with, and later yield a failure if any of that has changed.

    A corpus is known by its name or by its files, so renaming it hides nothing.
    """
    if run.corpus.role != "unseen":
        return
    files = digest(sorted(document.sha256 for document in run.manifest.documents))
    now = _tunables(run)
    ledger = Ledger()
    earlier = [
        note for note in ledger.notes("unseen") if run.name == note.content["corpus"] or files == note.content["files"]
    ]
    if not earlier:
        ledger.note(Note("unseen", {"corpus": run.name, "files": files, "with": now}))
        return

    first = earlier[0]
    changed = [key for key, value in first.content["with"].items() if now.get(key) != value]
    if changed:
        detail = f"Changed since it was first scored, on {first.time:%Y-%m-%d}: {', '.join(changed)}."
        yield FailureRow(run.name, "unseen no longer", "", run.name, detail)


def _tunables(run: CorpusRun) -> dict[str, str]:
    """Return a hash of each setting and prompt that could have been tuned on the corpus."""
    values = run.settings.model_dump(mode="json", include=_SETTINGS)
    values["corpus"] = run.corpus.model_dump(mode="json", include={"scope", "language", "text"})
    prompts = {f"prompts/{path.name}": file_digest(path)[:8] for path in sorted(PROJECT.glob("resources/prompts/*.md"))}
    return dict(_flat(values)) | prompts


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield the dotted name and a hash of each value in nested settings."""
    for key, value in values.items():
        if isinstance(value, dict) and key not in ("extra_body", *PLUMBING):
            yield from _flat(value, f"{prefix}{key}.")
        elif key not in PLUMBING:
            yield f"{prefix}{key}", digest(value)[:8]
