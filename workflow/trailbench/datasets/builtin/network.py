"""Invents what is true of the notes' subjects, and how they are linked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import ceil, sqrt
from random import Random
from typing import Any

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.roster import NoteSubject
from trailbench.datasets.builtin.templates import load
from trailbench.resources import resource

# The share of links beside which a note also names a near miss.
_DECOY_SHARE = 0.6


@dataclass(frozen=True)
class Report:
    """An annual report that has been written, with the page on which it first states each fact."""

    document: str
    company: Company
    year: int
    fact_pages: Mapping[str, int]


@dataclass(eq=False)
class NoteNode:
    """A subject and its facts. `links` holds each link under its name, and each link to it under `<name`."""

    subject: NoteSubject
    clue: str
    reworded_clue: str
    facts: Mapping[str, str | int]
    report: Report
    links: dict[str, "NoteNode"] = field(default_factory=dict, repr=False)
    decoys: dict[str, "NoteNode"] = field(default_factory=dict, repr=False)


Network = Mapping[str, Sequence[NoteNode]]  # By kind.


def invent_network(seed: int, subjects: Sequence[NoteSubject], reports: Sequence[Report]) -> Network:
    """Give each subject a clue, facts and an annual report, and link the subjects as notes.yaml says."""
    kinds = load(resource("builtin/notes.yaml"))["kinds"]
    network = {}
    for kind, wording in kinds.items():
        members = [subject for subject in subjects if subject.kind == kind]
        network[kind] = _invent_nodes(members, wording, reports, stream(seed, "network", kind))
    for kind, wording in kinds.items():
        for name, link in wording["links"].items():
            _link(name, network[kind], network[link["to"]], stream(seed, "links", name))
    return network


def _invent_nodes(
    subjects: Sequence[NoteSubject], wording: Mapping[str, Any], reports: Sequence[Report], rng: Random
) -> list[NoteNode]:
    """Make the nodes, as yet unlinked, for subjects of one kind. `wording` is the kind's entry in notes.yaml."""
    clues = _clues(wording["things"], len(subjects), rng)
    values_by_fact = {name: _values(fact, len(subjects), rng) for name, fact in wording["facts"].items()}
    nodes = []
    for index, subject in enumerate(subjects):
        clue, reworded_clue = clues[index]
        facts = {name: values[index] for name, values in values_by_fact.items()}
        nodes.append(NoteNode(subject, clue, reworded_clue, facts, rng.choice(reports)))
    return nodes


def _clues(things: Sequence[Sequence[str]], number: int, rng: Random) -> list[tuple[str, str]]:
    """Return `number` distinct clues, each a colour and a thing, in two wordings.

    They are drawn from the smallest grid that has enough, so that neither half of a clue picks out a note by itself.
    """
    side = ceil(sqrt(number))
    colours = load(resource("builtin/notes.yaml"))["colours"]
    grid = list(product(rng.sample(colours, side), rng.sample(things, side)))
    return [(f"{colour} {thing}", f"{colour} {synonym}") for colour, (thing, synonym) in rng.sample(grid, number)]


def _values(fact: Mapping[str, Any], number: int, rng: Random) -> Sequence[str | int]:
    """Draw `number` values of a fact: distinct codes, distinct numbers, or else towns."""
    if "prefix" in fact:
        return [f"{fact['prefix']}{serial}" for serial in rng.sample(range(1000, 10_000), number)]
    if "range" in fact:
        return rng.sample(range(*fact["range"]), number)
    return rng.choices(load(resource("builtin/names.yaml"))["towns"], k=number)


def _link(name: str, owners: Sequence[NoteNode], targets: Sequence[NoteNode], rng: Random) -> None:
    """Link owners to targets one to one. Within one kind they form a ring, so that nobody is linked to themselves."""
    order = rng.sample(owners, len(owners))
    partners = order[1:] + order[:1] if owners is targets else rng.sample(targets, len(targets))
    for owner, partner in zip(order, partners, strict=True):
        owner.links[name] = partner
        partner.links[f"<{name}"] = owner
        if rng.random() < _DECOY_SHARE:
            owner.decoys[name] = rng.choice([target for target in targets if target not in (owner, partner)])
