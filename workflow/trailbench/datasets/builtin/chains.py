"""Makes multi-hop questions, by walking the paths of chains.yaml through the network."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.figures import figures
from trailbench.datasets.builtin.network import Network, NoteNode
from trailbench.datasets.builtin.proof import Branch, Chain, holds
from trailbench.datasets.builtin.registers import Registers, consult
from trailbench.datasets.builtin.roster import PRICES
from trailbench.datasets.builtin.templates import fill, in_rotation, load, printed
from trailbench.resources import resource


def pick_chains(
    seed: int, network: Network, registers: Registers, notes: Mapping[str, str], number: int
) -> list[Chain]:
    """Return `number` questions, taking the templates in rotation. `notes` holds each note's text by its id."""
    templates = load(resource("builtin/chains.yaml"))
    by_template = [_chains_of(seed, name, template, network, registers, notes) for name, template in templates.items()]
    chains = list(islice(in_rotation(by_template), number))
    if len(chains) < number:
        raise ValueError(f"The notes give only {len(chains)} of the {number} multi-hop questions. Try another seed.")
    return chains


def _chains_of(
    seed: int, name: str, template: Mapping[str, Any], network: Network, registers: Registers, notes: Mapping[str, str]
) -> Iterator[Chain]:
    """Yield a template's question from each note, in random order, from which none of its paths has a shortcut."""
    rng = stream(seed, "chains", name)
    starts = network[template["start"]]
    for start in rng.sample(starts, len(starts)):
        walked = [walk_path(start, path, registers, notes) for path in template["paths"]]
        branches = tuple(branch for branch in walked if branch is not None)
        if len(branches) < len(walked):
            continue
        # Some clues are reworded, so that neither matching words nor matching meaning is favoured.
        clues = (start.clue, start.reworded_clue)
        question = fill(template["question"], {"clue": rng.choice(clues)})
        parts = zip(template["paths"].values(), branches, strict=True)
        answer = "; ".join(fill(form, {"value": branch.value}) for form, branch in parts)
        yield Chain(f"multihop-{start.subject.slug}-{name}", question, answer, clues, branches)


def walk_path(start: NoteNode, path: str, registers: Registers, notes: Mapping[str, str]) -> Branch | None:
    """Follow `path` from a note, and return its branch, or None if chance has given it a shortcut."""
    *steps, ending = path.split()
    nodes = [start]
    bridges = []
    for step in steps:
        *earlier_nodes, current = nodes
        reached = current.links[step]
        # A link is stated in its owner's note, so both notes have the name of the link's target.
        target = current if step.startswith("<") else reached
        bridges.append(target.subject.names)
        if any(reached is earlier or _either_mentions_other(reached, earlier, notes) for earlier in earlier_nodes):
            return None
        nodes.append(reached)

    last = nodes[-1]
    pages = [(node.subject.document, 1) for node in nodes]
    computed = False
    value: str | int
    match ending.split(":"):
        case ["table", query]:
            table, value = consult(registers, query, last.facts["code"])
            pages.append((table, 1))
            bridges.append((str(last.facts["code"]),))
            computed = table != PRICES
        case ["report", figure]:
            report = last.report
            value = figures(report.company, report.year)[figure]
            pages.append((report.document, report.fact_pages[figure]))
            bridges.append((report.company.name,))
        case _:
            value = last.facts[ending]
    answer = printed(value)
    if any(holds(notes[document], [answer]) for document, _ in pages[:-1]):
        return None
    return Branch(tuple(pages), tuple(bridges), answer, computed)


def _either_mentions_other(first: NoteNode, second: NoteNode, notes: Mapping[str, str]) -> bool:
    first_text = notes[first.subject.document]
    second_text = notes[second.subject.document]
    return holds(first_text, second.subject.names) or holds(second_text, first.subject.names)
