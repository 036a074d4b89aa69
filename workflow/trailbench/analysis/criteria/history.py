"""The criteria as the ledger has them: what they were before any result existed."""

from collections.abc import Iterable, Sequence

from trailbench.config.criteria import REPRODUCTION_IDS, Criterion
from trailbench.layout import RESULTS
from trailbench.models.billing.ledger import Ledger, Note

_SCORES = ("retrieval/*.jsonl", "answers/*.jsonl", "trails/*.jsonl", "locate.jsonl", "forest.json")


def record_criteria(criteria: Sequence[Criterion]) -> None:
    """At the start of a run, if they have changed."""
    record_results()
    ledger, content = Ledger(), {each.id: each.model_dump(mode="json", exclude_none=True) for each in criteria}
    if [note.content for note in ledger.notes("criteria")[-1:]] != [content]:
        ledger.note(Note("criteria", content))


def record_results() -> None:
    """Notes, once, that there are results to peek at. The ledger remembers it when results/ has gone."""
    ledger = Ledger()
    if not ledger.notes("results") and any(any(RESULTS.glob(f"*/{pattern}")) for pattern in _SCORES):
        ledger.note(Note("results", {}))


def originals(current: Iterable[str]) -> tuple[dict[str, Criterion], set[str]]:
    """Each criterion as it stood when results first existed, or when it was added; and those that were added later.

    Release 0.1 put the reproduction's criteria into every ledger. They count only while one of them is current.
    """
    first: dict[str, Criterion] = {}
    late, fixed = set(), False
    for note in Ledger().notes("criteria", "results"):
        criteria = {name: Criterion.model_validate(fields) for name, fields in note.content.items()}
        if note.kind == "results":
            fixed = True
        elif fixed:
            late |= criteria.keys() - first.keys()
            first = criteria | first
        else:
            first = criteria
    names = set(current)
    late |= names - first.keys() if fixed else set()
    dropped = REPRODUCTION_IDS if names.isdisjoint(REPRODUCTION_IDS) else ()
    return {name: each for name, each in first.items() if name not in dropped}, late
