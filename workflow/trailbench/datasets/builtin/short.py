"""Makes questions of one to three hops whose short answers a page prints, so that a small reader can give them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from trailbench.datasets.builtin.chains import walk_path
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.figures import figures
from trailbench.datasets.builtin.network import Network, Report
from trailbench.datasets.builtin.proof import PageKey
from trailbench.datasets.builtin.templates import fill, load, printed, slots
from trailbench.resources import resource

QuestionRecord = dict[str, Any]
Template = Mapping[str, Any]


def pick_short_questions(
    seed: int, network: Network, reports: Sequence[Report], notes: Mapping[str, str], number: int
) -> list[QuestionRecord]:
    """Return `number` records for questions.jsonl, with the templates in rotation.

    No two questions share a note, and they are spread evenly over the reports. So they are nearly independent, which
    gives a test of two systems the most power.
    """
    templates = load(resource("builtin/short.yaml"))
    times_cited: Counter[str] = Counter()
    candidates = {}
    for name, template in templates.items():
        if "lookup" in template:
            candidates[name] = _about_reports(template["lookup"], reports, times_cited)
        else:
            candidates[name] = _about_notes(seed, name, template, network, notes, times_cited)

    records: list[QuestionRecord] = []
    # A template may run out, so each is given more turns than its share.
    for name in islice(cycle(templates), number * len(templates)):
        record = next(candidates[name], None)
        if record:
            records.append(record)
            times_cited.update(page["document"] for page in record["evidence"])
        if len(records) == number:
            return records
    raise ValueError(f"The documents give only {len(records)} of the {number} short questions. Add companies or years.")


def _about_reports(name: str, reports: Sequence[Report], times_cited: Counter[str]) -> Iterator[QuestionRecord]:
    """Yield the named question about each report, always taking next the report that has had the fewest questions."""
    template = load(resource("builtin/questions.yaml"))["lookup"][name]
    (fact,) = slots(template["answer"])
    unasked = list(reports)
    while unasked:
        report = min(unasked, key=lambda candidate: times_cited[candidate.document])
        unasked.remove(report)
        values = figures(report.company, report.year)
        question = fill(template["question"], values)
        answer = printed(values[fact])
        yield _record(f"{report.document}-{name}", question, answer, [(report.document, report.fact_pages[fact])])


def _about_notes(
    seed: int, name: str, template: Template, network: Network, notes: Mapping[str, str], times_cited: Counter[str]
) -> Iterator[QuestionRecord]:
    """Ask one question from each note whose path touches no note that another question needs."""
    starts = network[template["start"]]
    rng = stream(seed, "short", name)
    for start in rng.sample(starts, len(starts)):
        branch = walk_path(start, template["path"], {}, notes)
        if branch is None or any(times_cited[document] for document, _ in branch.pages):
            continue
        clue = rng.choice([start.clue, start.reworded_clue])
        question = fill(template["question"], {"title": start.subject.title, "clue": clue})
        yield _record(f"{start.subject.slug}-{name}", question, branch.value, branch.pages)


def _record(name: str, question: str, answer: str, pages: Sequence[PageKey]) -> QuestionRecord:
    """Return a short question as questions.jsonl stores it."""
    return {
        "id": f"short-{name}",
        "question": question,
        "answer": answer,
        "evidence": [{"document": document, "page": page} for document, page in pages],
        "kind": "lookup" if len(pages) == 1 else "multi-hop",
        "hops": len(pages),
    }
