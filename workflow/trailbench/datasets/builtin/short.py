"""Makes questions of one to three hops whose short answers a page prints, so that a small reader can give them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from trailbench.datasets.builtin.chains import walk_path
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.figures import figures
from trailbench.datasets.builtin.network import Network, Report
from trailbench.datasets.builtin.proof import Place
from trailbench.datasets.builtin.templates import fill, load, slots
from trailbench.resources import resource

Line = dict[str, Any]
Template = Mapping[str, Any]


def pick_short_questions(
    seed: int, network: Network, reports: Sequence[Report], notes: Mapping[str, str], number: int
) -> list[Line]:
    """Return `number` lines of questions.jsonl, with the templates in rotation.

    No two questions share a note, and they are spread evenly over the reports. So they are nearly independent, which
    gives a test of two systems the most power.
    """
    templates = load(resource("builtin/short.yaml"))
    asked_of: Counter[str] = Counter()
    candidates = {}
    for name, template in templates.items():
        if "lookup" in template:
            candidates[name] = _about_reports(template["lookup"], reports, asked_of)
        else:
            candidates[name] = _about_notes(seed, name, template, network, notes, asked_of)

    lines: list[Line] = []
    # A template may run out, so each is given more turns than its share.
    for name in islice(cycle(templates), number * len(templates)):
        line = next(candidates[name], None)
        if line:
            lines.append(line)
            asked_of.update(page["document"] for page in line["evidence"])
        if len(lines) == number:
            return lines
    raise ValueError(f"The documents give only {len(lines)} of the {number} short questions. Add companies or years.")


def _about_reports(name: str, reports: Sequence[Report], asked_of: Counter[str]) -> Iterator[Line]:
    """Ask one question of each report in turn, always of the one that has had the fewest."""
    template = load(resource("builtin/questions.yaml"))["lookup"][name]
    (fact,) = slots(template["answer"])
    left = list(reports)
    while left:
        report = min(left, key=lambda each: asked_of[each.document])
        left.remove(report)
        values = figures(report.company, report.year)
        question = fill(template["question"], values)
        answer = fill("{value}", {"value": values[fact]})
        yield _line(f"{report.document}-{name}", question, answer, [(report.document, report.fact_pages[fact])])


def _about_notes(
    seed: int, name: str, template: Template, network: Network, notes: Mapping[str, str], asked_of: Counter[str]
) -> Iterator[Line]:
    """Ask one question from each note whose path touches no note that another question needs."""
    starts = network[template["start"]]
    rng = stream(seed, "short", name)
    for start in rng.sample(starts, len(starts)):
        branch = walk_path(start, template["path"], {}, notes)
        if branch is None or any(asked_of[document] for document, _ in branch.places):
            continue
        clue = rng.choice([start.clue, start.reworded_clue])
        question = fill(template["question"], {"title": start.subject.title, "clue": clue})
        slug = start.subject.document.split("/")[1]
        yield _line(f"{slug}-{name}", question, branch.value, branch.places)


def _line(name: str, question: str, answer: str, places: Sequence[Place]) -> Line:
    return {
        "id": f"short-{name}",
        "question": question,
        "answer": answer,
        "evidence": [{"document": document, "page": page} for document, page in places],
        "kind": "lookup" if len(places) == 1 else "multi-hop",
        "hops": len(places),
    }
