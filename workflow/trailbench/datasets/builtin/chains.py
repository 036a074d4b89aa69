"""Makes multi-hop questions, by walking the paths of chains.yaml through the network."""

from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from typing import Any

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.figures import figures
from trailbench.datasets.builtin.network import Network, Node
from trailbench.datasets.builtin.proof import Branch, Chain, holds
from trailbench.datasets.builtin.registers import Registers, consult
from trailbench.datasets.builtin.roster import PRICES
from trailbench.datasets.builtin.templates import fill, load
from trailbench.resources import resource


def pick_chains(
    seed: int, network: Network, registers: Registers, notes: Mapping[str, str], number: int
) -> list[Chain]:
    """`number` questions, the templates in rotation. `notes` holds each note's text by its id."""

    def ask(name: str, template: Mapping[str, Any]) -> Iterator[Chain]:
        rng = stream(seed, "chains", name)
        starts = network[template["start"]]
        for start in rng.sample(starts, len(starts)):
            branches = [branch for path in template["paths"] if (branch := walk_path(start, path, registers, notes))]
            if len(branches) < len(template["paths"]):
                continue
            # Some clues are reworded, so that neither matching words nor matching meaning is favoured.
            clues = (start.clue, start.reworded_clue)
            question = fill(template["question"], {"clue": rng.choice(clues)})
            parts = zip(template["paths"].values(), branches, strict=True)
            answer = "; ".join(fill(form, {"value": branch.value}) for form, branch in parts)
            slug = start.subject.document.split("/")[1]
            yield Chain(f"multihop-{slug}-{name}", question, answer, clues, tuple(branches))

    templates = load(resource("builtin/chains.yaml"))
    laps = zip_longest(*(ask(name, template) for name, template in templates.items()))
    chains = list(islice((chain for lap in laps for chain in lap if chain), number))
    if len(chains) < number:
        raise ValueError(f"The notes give only {len(chains)} of the {number} multi-hop questions. Try another seed.")
    return chains


def walk_path(start: Node, path: str, registers: Registers, notes: Mapping[str, str]) -> Branch | None:
    """The branch along `path`, or None if chance has given it a shortcut."""
    *steps, ending = path.split()
    nodes, bridges = [start], []
    for step in steps:
        reached = nodes[-1].links[step]
        bridges.append((nodes[-1] if step.startswith("<") else reached).subject.names)
        if any(reached is earlier or _adjacent(reached, earlier, notes) for earlier in nodes[:-1]):
            return None
        nodes.append(reached)
    last, places, computed = nodes[-1], [(node.subject.document, 1) for node in nodes], False
    value: str | int
    match ending.split(":"):
        case ["table", query]:
            table, value = consult(registers, query, last.facts["code"])
            places.append((table, 1))
            bridges.append((str(last.facts["code"]),))
            computed = table != PRICES
        case ["report", figure]:
            report = last.report
            value = figures(report.company, report.year)[figure]
            places.append((report.document, report.fact_pages[figure]))
            bridges.append((report.company.name,))
        case _:
            value = last.facts[ending]
    printed = fill("{value}", {"value": value})
    if any(holds(notes[document], [printed]) for document, _ in places[:-1]):
        return None
    return Branch(tuple(places), tuple(bridges), printed, computed)


def _adjacent(one: Node, other: Node, notes: Mapping[str, str]) -> bool:
    return any(holds(notes[a.subject.document], b.subject.names) for a, b in [(one, other), (other, one)])
