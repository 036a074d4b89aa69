"""Which linked notes and tables a corpus has. The listing needs their names, so this stays light."""

from dataclasses import dataclass

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.templates import fill, load
from trailbench.resources import resource

# Beyond this, notes.yaml runs out of distinct clues.
MAX_MULTIHOP = 450
SHIPMENTS = "tables/shipments"
PRICES = "tables/prices"
INSPECTIONS = "tables/inspections"
TABLES = (SHIPMENTS, PRICES, INSPECTIONS)


@dataclass(frozen=True)
class NoteSubject:
    """What one note is about. `document` is the note's id."""

    kind: str
    document: str
    title: str
    alias: str

    @property
    def names(self) -> tuple[str, ...]:
        """Return every name by which another note may mention this subject."""
        return (self.title, self.alias, self.document)

    @property
    def slug(self) -> str:
        """Return the note's id without its folder."""
        return self.document.split("/")[1]


def linked_files(seed: int, multihop: int, short: int = 0) -> list[str]:
    """List the files of the notes and tables. There are none without multi-hop or short questions."""
    notes = [f"{subject.document}.md" for subject in name_subjects(seed, multihop, short)]
    if not notes:
        return []
    return notes + [f"{table}.csv" for table in TABLES]


def name_subjects(seed: int, multihop: int, short: int = 0) -> list[NoteSubject]:
    """Name equally many subjects of each kind, in pairs of namesakes."""
    if not 0 <= multihop <= MAX_MULTIHOP:
        raise ValueError(f"The built-in corpus can have 0 to {MAX_MULTIHOP} multi-hop questions, not {multihop}.")
    if not (multihop or short):
        return []
    words = load(resource("builtin/roster.yaml"))
    given_names = load(resource("builtin/names.yaml"))["given"]
    rng = stream(seed, "roster")
    stems = [head + tail for head in words["heads"] for tail in words["tails"]]
    rng.shuffle(stems)
    # Three is the fewest that leaves a decoy who is neither the subject nor the right answer.
    # Short questions share no note, so they need more.
    per_kind = 3 + max(multihop // 4, short // 3)
    subjects = []
    for kind, naming in words["kinds"].items():
        for named_so_far in range(0, per_kind, 2):
            stem = stems.pop()
            givens = rng.sample(given_names, 2)
            # With an odd number of subjects, the last has no namesake.
            forms = naming["names"][: per_kind - named_so_far]
            for (title_form, alias_form), given in zip(forms, givens, strict=False):
                values = {"stem": stem, "given": given, "initial": given[0]}
                title = fill(title_form, values)
                alias = fill(alias_form, values)
                slug = title.lower().replace(" ", "-")
                subjects.append(NoteSubject(kind, f"{naming['folder']}/{slug}", title, alias))
    return subjects
