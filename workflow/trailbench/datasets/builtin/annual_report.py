"""What an annual report says, and in which order."""

from collections.abc import Sequence

from trailbench.datasets.builtin.blocks import Block, Document, Heading, Paragraph
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.figures import figures
from trailbench.datasets.builtin.padding import Extra, choose_extras, write_extra
from trailbench.datasets.builtin.tables import STATEMENTS, segment_table, statement, subsidiary_table
from trailbench.datasets.builtin.templates import choose_wording, fill, load, slots
from trailbench.resources import resource

# A section is a key of report.yaml, or an optional one.
Section = str | Extra


def compose_report(seed: int, company: Company, year: int, extras: int) -> Document:
    """The report with `extras` optional sections. It states the same facts whatever their number."""
    chosen = choose_extras(seed, company, extras)

    def optional(family: str) -> list[Extra]:
        return [extra for extra in chosen if extra.family == family]

    # Shuffled, so that a note's number cannot be learnt from another company's report.
    middle: list[Section] = ["segments", "employees", "research", "borrowings", *optional("note")]
    stream(seed, company.short_name, "notes").shuffle(middle)
    notes: list[Section] = ["basis", *middle, "commitments"]
    writer = _Writer(seed, company, year, notes)

    blocks = writer.part("Strategic report", ["business", *optional("segment"), "properties", "review", "operations"])
    if risks := optional("risk"):
        blocks += writer.part("Principal risks", ["risks", *risks])
    else:
        blocks += writer.section("risks")
    blocks += writer.part("Review of markets", optional("market"))
    blocks += writer.part("Corporate responsibility", optional("responsibility"))
    blocks += writer.part("Governance", ["officers", *optional("governance"), "audit", "legal"])
    blocks += writer.part("Financial statements", list(STATEMENTS))
    blocks += writer.part("Notes to the financial statements", notes, numbered="Note")
    blocks += writer.part("Exhibits", ["subsidiaries", *optional("agreement"), "certification"], numbered="Exhibit")
    return Document(company.name, f"Annual Report {year}", tuple(blocks))


class _Writer:
    """Writes the sections of one report, once its notes have their numbers."""

    def __init__(self, seed: int, company: Company, year: int, notes: Sequence[Section]) -> None:
        self.seed, self.company, self.year = seed, company, year
        self.note_titles = [_title(note) for note in notes]
        numbers = {f"note_{note}": number for number, note in enumerate(notes, 1) if isinstance(note, str)}
        self.values = figures(company, year) | numbers

    def part(self, title: str, sections: Sequence[Section], numbered: str = "") -> list[Block]:
        blocks: list[Block] = [Heading(title, 1)] if sections else []
        for number, section in enumerate(sections, 1):
            blocks += self.section(section, f"{numbered} {number}. " if numbered else "")
        return blocks

    def section(self, section: Section, prefix: str = "") -> list[Block]:
        heading = Heading(prefix + _title(section), 2)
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

    def _paragraphs(self, section: str) -> list[Paragraph]:
        rng = stream(self.seed, self.company.short_name, self.year, section)
        templates = load(resource("builtin/report.yaml"))[section]["paragraphs"]
        return [Paragraph(fill(choose_wording(template, rng), self.values), slots(template)) for template in templates]

    def _disclosures(self, section: str) -> list[Paragraph]:
        topics = load(resource("builtin/matters.yaml"))
        paragraphs = []
        for matter in self.company.during(self.year).matters:
            wording = topics[matter.topic]
            if wording["section"] == section:
                text = fill(wording["some"], {"detail": matter.detail}) if matter.detail else wording["none"]
                paragraphs.append(Paragraph(text, (matter.topic,)))
        return paragraphs


def _title(section: Section) -> str:
    return section.title if isinstance(section, Extra) else str(load(resource("builtin/report.yaml"))[section]["title"])
