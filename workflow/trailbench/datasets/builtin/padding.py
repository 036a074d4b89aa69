"""The sections that bring a report up to length: varied prose, with decoy figures that no question asks for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from random import Random

from trailbench.datasets.builtin.blocks import Block, DraftHeading, DraftParagraph, DraftTable
from trailbench.datasets.builtin.bookkeeping import portion
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.invention import invent_person
from trailbench.datasets.builtin.tables import breakdown
from trailbench.datasets.builtin.templates import choose_wording, fill, load
from trailbench.resources import resource

# So many agreements are shuffled in with the other sections. More follow when those run out.
_SHUFFLED_AGREEMENTS = 12


@dataclass(frozen=True)
class Extra:
    """An optional section. `family` is a key of padding.yaml, and `topic` is what its sentences call the subject."""

    family: str
    title: str
    topic: str


def choose_extras(seed: int, company: Company, number: int) -> list[Extra]:
    """Return the first `number` of the company's optional sections, which are the same each year."""
    wording = load(resource("builtin/padding.yaml"))
    rng = stream(seed, company.short_name, "extras")
    agreements = _agreements(stream(seed, company.short_name, "agreements"))
    segments = company.history[0].accounts.income.segments
    extras = [Extra("segment", f"{segment.name} segment", segment.name) for segment in segments]
    for country in load(resource("builtin/names.yaml"))["countries"]:
        extras += [Extra("market", f"{segment.name} in {country}", country) for segment in segments]
    for family in ("risk", "responsibility", "governance", "note"):
        extras += [Extra(family, title, title.lower()) for title in wording[family]["topics"]]
    extras += islice(agreements, _SHUFFLED_AGREEMENTS)
    rng.shuffle(extras)
    if number > len(extras):
        extras += islice(agreements, number - len(extras))
    return extras[:number]


def write_extra(seed: int, company: Company, year: int, extra: Extra, notes: Sequence[str]) -> list[Block]:
    """Write an optional section, without its heading. `notes` holds the titles of the report's notes, in order."""
    family = load(resource("builtin/padding.yaml"))[extra.family]
    rng = stream(seed, company.short_name, year, extra.title)
    revenue = company.during(year).accounts.income.revenue
    other_notes = {number: title for number, title in enumerate(notes, 1) if title != extra.title}

    def sentence(template: str) -> str:
        values = {"company": company.name, "topic": extra.topic, **_decoys(revenue, other_notes, rng)}
        return fill(choose_wording(template, rng), values)

    opening = family.get("opening") or family["topics"][extra.title]
    blocks: list[Block] = [DraftParagraph(sentence(opening))]
    if extra.family == "note":
        blocks.append(_cost_table(seed, company, year, extra.title, family["topics"][extra.title]))
    for subheading, templates in family["parts"].items():
        left_out = rng.randint(1, 2)
        # Kept in the file's order, in which they read as a paragraph.
        chosen = sorted(rng.sample(range(len(templates)), len(templates) - left_out))
        text = " ".join(sentence(templates[index]) for index in chosen)
        blocks += [DraftHeading(subheading, 3), DraftParagraph(text)]
    return blocks


def _agreements(rng: Random) -> Iterator[Extra]:
    """Yield sections on agreements, without end."""
    kinds = load(resource("builtin/padding.yaml"))["agreement"]["kinds"]
    partners = load(resource("builtin/names.yaml"))["partners"]
    for serial in count(rng.randint(100, 700)):
        yield Extra("agreement", f"{rng.choice(kinds)} agreement C{serial}", rng.choice(partners))


def _decoys(revenue: int, notes: Mapping[int, str], rng: Random) -> dict[str, str | int]:
    """Invent a value for each slot that a sentence of padding.yaml may have."""
    wording = load(resource("builtin/padding.yaml"))
    words = load(resource("builtin/names.yaml"))
    number = rng.choice(list(notes))
    return {
        "amount": portion(revenue, 0.0003, 0.006, rng),
        "count": rng.randint(6, 60),
        "percent": f"{rng.uniform(1, 15):.1f}",
        "month": rng.choice(wording["months"]),
        "town": rng.choice(words["towns"]),
        "country": rng.choice(words["countries"]),
        "partner": rng.choice(words["partners"]),
        "person": invent_person(rng),
        "reference": fill(rng.choice(wording["references"]), {"title": notes[number].lower(), "number": number}),
    }


def _cost_table(seed: int, company: Company, year: int, title: str, labels: Sequence[str]) -> DraftTable:
    """Invent a note's table of costs, for this year and the one before."""

    def cost(label: str, cost_year: int) -> int:
        # Keyed by the year it describes, so that next year's comparative column repeats it.
        rng = stream(seed, company.short_name, cost_year, title, label)
        return portion(company.during(cost_year).accounts.income.operating_expenses, 0.002, 0.008, rng)

    return breakdown({label: (cost(label, year), cost(label, year - 1)) for label in labels}, year)
