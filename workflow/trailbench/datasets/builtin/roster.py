"""Which linked notes and tables a corpus has. The listing needs their names, so this stays light."""

from dataclasses import dataclass

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.templates import fill, load
from trailbench.resources import resource

# Beyond this, notes.yaml runs out of distinct clues.
MAX_MULTIHOP = 450
SHIPMENTS, PRICES, INSPECTIONS = TABLES = ("tables/shipments", "tables/prices", "tables/inspections")


@dataclass(frozen=True)
class Subject:
    """What one note is about. `document` is the note's id."""

    kind: str
    document: str
    title: str
    alias: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.title, self.alias, self.document)


def linked_files(seed: int, multihop: int, short: int = 0) -> list[str]:
    notes = [f"{subject.document}.md" for subject in name_subjects(seed, multihop, short)]
    return [*notes, *(f"{table}.csv" for table in TABLES)] if notes else []


def name_subjects(seed: int, multihop: int, short: int = 0) -> list[Subject]:
    """Equally many subjects of each kind, in pairs of namesakes."""
    if not 0 <= multihop <= MAX_MULTIHOP:
        raise ValueError(f"The built-in corpus can have 0 to {MAX_MULTIHOP} multi-hop questions, not {multihop}.")
    if not (multihop or short):
        return []
    words = load(resource("builtin/roster.yaml"))
    rng = stream(seed, "roster")
    stems = [head + tail for head in words["heads"] for tail in words["tails"]]
    rng.shuffle(stems)
    # Three is the fewest that leaves a decoy who is neither the subject nor the right answer.
    # Short questions share no note, so they need more.
    each = 3 + max(multihop // 4, short // 3)
    subjects = []
    for kind, naming in words["kinds"].items():
        for start in range(0, each, 2):
            stem, givens = stems.pop(), rng.sample(load(resource("builtin/names.yaml"))["given"], 2)
            for forms, given in zip(naming["names"][: each - start], givens, strict=False):
                title, alias = (fill(form, {"stem": stem, "given": given, "initial": given[0]}) for form in forms)
                subjects.append(Subject(kind, f"{naming['folder']}/{title.lower().replace(' ', '-')}", title, alias))
    return subjects
