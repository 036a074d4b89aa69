"""Invents what is true of the notes' subjects, and how they are linked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import ceil, sqrt
from random import Random
from typing import Any

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.roster import Subject
from trailbench.datasets.builtin.templates import load
from trailbench.resources import resource


@dataclass(frozen=True)
class Report:
    document: str
    company: Company
    year: int
    fact_pages: Mapping[str, int]


@dataclass(eq=False)
class Node:
    """A subject and its facts. `links` holds each link under its name, and each link to it under `<name`."""

    subject: Subject
    clue: str
    reworded_clue: str
    facts: Mapping[str, str | int]
    report: Report
    links: dict[str, "Node"] = field(default_factory=dict, repr=False)
    decoys: dict[str, "Node"] = field(default_factory=dict, repr=False)


Network = Mapping[str, Sequence[Node]]  # By kind.


def invent_network(seed: int, subjects: Sequence[Subject], reports: Sequence[Report]) -> Network:
    kinds = load(resource("builtin/notes.yaml"))["kinds"]
    network = {}
    for kind, wording in kinds.items():
        rng = stream(seed, "network", kind)
        members = [subject for subject in subjects if subject.kind == kind]
        clues = _clues(wording["things"], len(members), rng)
        facts = {name: _values(fact, len(members), rng) for name, fact in wording["facts"].items()}
        network[kind] = [
            Node(subject, *next(clues), {name: values[index] for name, values in facts.items()}, rng.choice(reports))
            for index, subject in enumerate(members)
        ]
    for kind, wording in kinds.items():
        for name, link in wording["links"].items():
            _link(name, network[kind], network[link["to"]], stream(seed, "links", name))
    return network


def _clues(things: Sequence[Sequence[str]], number: int, rng: Random) -> Iterator[tuple[str, str]]:
    """Drawn from the smallest grid that has enough, so that neither half of a clue picks out a note by itself."""
    side = ceil(sqrt(number))
    colours = load(resource("builtin/notes.yaml"))["colours"]
    grid = list(product(rng.sample(colours, side), rng.sample(things, side)))
    return ((f"{colour} {thing}", f"{colour} {synonym}") for colour, (thing, synonym) in rng.sample(grid, number))


def _values(fact: Mapping[str, Any], number: int, rng: Random) -> Sequence[str | int]:
    if "prefix" in fact:
        return [f"{fact['prefix']}{serial}" for serial in rng.sample(range(1000, 10_000), number)]
    if "range" in fact:
        return rng.sample(range(*fact["range"]), number)
    return rng.choices(load(resource("builtin/names.yaml"))["towns"], k=number)


def _link(name: str, owners: Sequence[Node], targets: Sequence[Node], rng: Random) -> None:
    """Pair them one to one. Within one kind they form a ring, so that nobody is linked to themselves."""
    order = rng.sample(owners, len(owners))
    partners = order[1:] + order[:1] if owners is targets else rng.sample(targets, len(targets))
    for owner, partner in zip(order, partners, strict=True):
        owner.links[name], partner.links[f"<{name}"] = partner, owner
        if rng.random() < 0.6:
            owner.decoys[name] = rng.choice([other for other in targets if other not in (owner, partner)])
