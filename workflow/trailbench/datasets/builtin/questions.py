"""The questions that follow from a report's facts. They name facts, and leave pages to the layout."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import Any, Literal

from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.figures import Figures, figures
from trailbench.datasets.builtin.templates import fill, in_rotation, load, slots
from trailbench.resources import resource

Kind = Literal["lookup", "calculation", "none", "unanswerable"]
KINDS: tuple[Kind, ...] = ("lookup", "calculation", "none", "unanswerable")


@dataclass(frozen=True)
class AnnualReportQuestion:
    """A question about one report. `facts` names the facts that its answer needs."""

    name: str
    kind: Kind
    text: str
    answer: str
    facts: tuple[str, ...]


def questions_per_report() -> int:
    """Return how many different questions can be asked of one report."""
    templates = load(resource("builtin/questions.yaml"))
    topics = load(resource("builtin/matters.yaml"))
    return sum(len(of_kind) for of_kind in templates.values()) + len(topics)


def pick_questions(company: Company, year: int, turns: range, rng: Random) -> list[AnnualReportQuestion]:
    """Pick a question for each turn, taking the kinds in rotation and passing over any that has run out.

    Turns are numbered through the whole corpus, so each report takes up the rotation where the last one left it.
    """
    pool = list(_all_questions(company, year))
    rng.shuffle(pool)
    first = turns.start % len(KINDS)
    by_kind = []
    for kind in KINDS[first:] + KINDS[:first]:
        by_kind.append([question for question in pool if question.kind == kind])
    return list(in_rotation(by_kind))[: len(turns)]


def _all_questions(company: Company, year: int) -> Iterator[AnnualReportQuestion]:
    """Yield every question that can be asked of a company's report for a year."""
    templates = load(resource("builtin/questions.yaml"))
    topics = load(resource("builtin/matters.yaml"))
    values = figures(company, year)
    for name, template in templates["lookup"].items():
        text = fill(template["question"], values)
        answer = fill(template["answer"], values)
        yield AnnualReportQuestion(name, "lookup", text, answer, slots(template["answer"]))
    for name, template in templates["calculation"].items():
        formula = template["formula"]
        answer = fill(template["answer"], {"result": _calculate(formula, values)})
        operands = tuple(formula[role] for role in ("value", "minus", "over") if role in formula)
        yield AnnualReportQuestion(name, "calculation", fill(template["question"], values), answer, operands)
    for matter in company.during(year).matters:
        wording = topics[matter.topic]
        text = fill(wording["question"], values)
        if matter.detail:
            yield AnnualReportQuestion(matter.topic, "lookup", text, f"{matter.detail.capitalize()}.", (matter.topic,))
        else:
            yield AnnualReportQuestion(matter.topic, "none", text, f"None. {wording['none']}", (matter.topic,))
    for name, template in templates["unanswerable"].items():
        yield AnnualReportQuestion(name, "unanswerable", fill(template, values), "The documents do not say.", ())


def _calculate(formula: Mapping[str, Any], values: Figures) -> str:
    """Work out `(value - minus) * times / over`, and print it to the formula's number of decimal places."""
    numerator = Decimal(values[formula["value"]])
    if "minus" in formula:
        numerator -= Decimal(values[formula["minus"]])
    exact = numerator * formula.get("times", 1) / Decimal(values[formula["over"]])
    rounded = exact.quantize(Decimal(10) ** -formula["places"], ROUND_HALF_UP)
    return f"{rounded:z,f}"
