"""The criteria as the ledger has them: what they were before any result existed."""

from collections.abc import Iterable, Sequence

from trailbench.config.criteria import REPRODUCTION_IDS, Criterion
from trailbench.layout import RESULTS
from trailbench.models.billing.ledger import Ledger, Note

_SCORES = ("retrieval/*.jsonl", "answers/*.jsonl", "trails/*.jsonl", "locate.jsonl", "forest.json")


def record_criteria(criteria: Sequence[Criterion]) -> None:
    """Note the criteria in the ledger at the start of a run, if they have changed."""
    record_results()
    ledger = Ledger()
    content = {criterion.id: criterion.model_dump(mode="json", exclude_none=True) for criterion in criteria}
    notes = ledger.notes("criteria")
    if not notes or notes[-1].content != content:
        ledger.note(Note("criteria", content))


def record_results() -> None:
    """Note, once, that there are results to peek at. The ledger remembers it when results/ has gone."""
    ledger = Ledger()
    has_results = any(any(RESULTS.glob(f"*/{pattern}")) for pattern in _SCORES)
    if has_results and not ledger.notes("results"):
        ledger.note(Note("results", {}))


def originals(current: Iterable[str]) -> tuple[dict[str, Criterion], set[str]]:
    """Return each criterion as it stood when results first existed or when it was added, and the ids added later."""
    first: dict[str, Criterion] = {}
    added_late: set[str] = set()
    has_results = False
    for note in Ledger().notes("criteria", "results"):
        criteria = {name: Criterion.model_validate(fields) for name, fields in note.content.items()}
        if note.kind == "results":
            has_results = True
        elif has_results:
            added_late |= criteria.keys() - first.keys()
            first = criteria | first
        else:
            first = criteria

    current_ids = set(current)
    if has_results:
        added_late |= current_ids - first.keys()
    # Release 0.1 put the reproduction's criteria into every ledger. They count only while one of them is current.
    if current_ids.isdisjoint(REPRODUCTION_IDS):
        first = {name: criterion for name, criterion in first.items() if name not in REPRODUCTION_IDS}
    return first, added_late
