"""What an annual report says, and in which order."""

from collections.abc import Sequence

from trailbench.datasets.builtin.blocks import Block, DraftDocument, DraftHeading, DraftParagraph
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.figures import figures
from trailbench.datasets.builtin.padding import Extra, choose_extras, write_extra
from trailbench.datasets.builtin.tables import STATEMENTS, segment_table, statement, subsidiary_table
from trailbench.datasets.builtin.templates import choose_wording, fill, load, slots
from trailbench.resources import resource

# A section is a key of report.yaml, or an optional one.
Section = str | Extra


def compose_report(seed: int, company: Company, year: int, extras: int) -> DraftDocument:
    """Write a company's report for a year, with `extras` optional sections. Their number changes no fact."""
    chosen = choose_extras(seed, company, extras)

    def optional(family: str) -> list[Extra]:
        return [extra for extra in chosen if extra.family == family]

    # Shuffled, so that a note's number cannot be learnt from another company's report.
    middle: list[Section] = ["segments", "employees", "research", "borrowings", *optional("note")]
    stream(seed, company.short_name, "notes").shuffle(middle)
    notes: list[Section] = ["basis", *middle, "commitments"]
    writer = _Writer(seed, company, year, notes)

    blocks = writer.part("Strategic report", ["business", *optional("segment"), "properties", "review", "operations"])
    risks = optional("risk")
    if risks:
        blocks += writer.part("Principal risks", ["risks", *risks])
    else:
        blocks += writer.section("risks")
    blocks += writer.part("Review of markets", optional("market"))
    blocks += writer.part("Corporate responsibility", optional("responsibility"))
    blocks += writer.part("Governance", ["officers", *optional("governance"), "audit", "legal"])
    blocks += writer.part("Financial statements", list(STATEMENTS))
    blocks += writer.part("Notes to the financial statements", notes, numbered="Note")
    blocks += writer.part("Exhibits", ["subsidiaries", *optional("agreement"), "certification"], numbered="Exhibit")
    return DraftDocument(company.name, f"Annual Report {year}", tuple(blocks))


class _Writer:
    """Writes the sections of one report, once its notes have their numbers."""

    def __init__(self, seed: int, company: Company, year: int, notes: Sequence[Section]) -> None:
        self.seed = seed
        self.company = company
        self.year = year
        self.note_titles = [_title(note) for note in notes]
        numbers = {f"note_{note}": number for number, note in enumerate(notes, 1) if isinstance(note, str)}
        self.values = figures(company, year) | numbers

    def part(self, title: str, sections: Sequence[Section], numbered: str = "") -> list[Block]:
        """Write a part, or nothing if it has no sections. `numbered` is the word before their numbers, as "Note"."""
        if not sections:
            return []
        blocks: list[Block] = [DraftHeading(title, 1)]
        for number, section in enumerate(sections, 1):
            prefix = f"{numbered} {number}. " if numbered else ""
            blocks += self.section(section, prefix)
        return blocks

    def section(self, section: Section, prefix: str = "") -> list[Block]:
        """Write a section, with `prefix` before its title."""
        heading = DraftHeading(prefix + _title(section), 2)
        if isinstance(section, Extra):
            return [heading, *write_extra(self.seed, self.company, self.year, section, self.note_titles)]
        blocks: list[Block] = [heading, *self._paragraphs(section), *self._disclosures(section)]
        if section in STATEMENTS:
            blocks.append(statement(section, self.values, self.year))
        elif section == "segments":
            blocks.append(segment_table(self.company, self.year))
        elif section == "subsidiaries":
            blocks.append(subsidiary_table(self.company))
        return blocks

    def _paragraphs(self, section: str) -> list[DraftParagraph]:
        """Fill in a section's paragraphs from report.yaml."""
        rng = stream(self.seed, self.company.short_name, self.year, section)
        templates = load(resource("builtin/report.yaml"))[section]["paragraphs"]
        paragraphs = []
        for template in templates:
            text = fill(choose_wording(template, rng), self.values)
            paragraphs.append(DraftParagraph(text, facts=slots(template)))
        return paragraphs

    def _disclosures(self, section: str) -> list[DraftParagraph]:
        """Write a paragraph on each matter that belongs in this section, whether or not it arose that year."""
        topics = load(resource("builtin/matters.yaml"))
        paragraphs = []
        for matter in self.company.during(self.year).matters:
            wording = topics[matter.topic]
            if wording["section"] == section:
                text = fill(wording["some"], {"detail": matter.detail}) if matter.detail else wording["none"]
                paragraphs.append(DraftParagraph(text, (matter.topic,)))
        return paragraphs


def _title(section: Section) -> str:
    if isinstance(section, Extra):
        return section.title
    return str(load(resource("builtin/report.yaml"))[section]["title"])
