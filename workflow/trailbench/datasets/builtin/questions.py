"""The questions that follow from a report's facts. They name facts, and leave pages to the layout."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import zip_longest
from random import Random
from typing import Any, Literal

from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.figures import Figures, figures
from trailbench.datasets.builtin.templates import fill, load, slots
from trailbench.resources import resource

Kind = Literal["lookup", "calculation", "none", "unanswerable"]
KINDS: tuple[Kind, ...] = ("lookup", "calculation", "none", "unanswerable")


@dataclass(frozen=True)
class Question:
    name: str
    kind: Kind
    text: str
    answer: str
    facts: tuple[str, ...]


def questions_per_report() -> int:
    templates = load(resource("builtin/questions.yaml"))
    return sum(map(len, templates.values())) + len(load(resource("builtin/matters.yaml")))


def pick_questions(company: Company, year: int, turns: range, rng: Random) -> list[Question]:
    """A question for each turn, the kinds in rotation until one runs out.

    Turns are numbered through the whole corpus, so each report takes up the rotation where the last one left it.
    """
    pool = list(_all_questions(company, year))
    rng.shuffle(pool)
    first = turns.start % len(KINDS)
    by_kind = [[question for question in pool if question.kind == kind] for kind in KINDS[first:] + KINDS[:first]]
    return [question for lap in zip_longest(*by_kind) for question in lap if question][: len(turns)]


def _all_questions(company: Company, year: int) -> Iterator[Question]:
    templates, topics = load(resource("builtin/questions.yaml")), load(resource("builtin/matters.yaml"))
    values = figures(company, year)
    for name, template in templates["lookup"].items():
        answer = template["answer"]
        yield Question(name, "lookup", fill(template["question"], values), fill(answer, values), slots(answer))
    for name, template in templates["calculation"].items():
        formula = template["formula"]
        answer = fill(template["answer"], {"result": _calculate(formula, values)})
        operands = tuple(formula[role] for role in ("value", "minus", "over") if role in formula)
        yield Question(name, "calculation", fill(template["question"], values), answer, operands)
    for matter in company.during(year).matters:
        wording = topics[matter.topic]
        text = fill(wording["question"], values)
        if matter.detail:
            yield Question(matter.topic, "lookup", text, f"{matter.detail.capitalize()}.", (matter.topic,))
        else:
            yield Question(matter.topic, "none", text, f"None. {wording['none']}", (matter.topic,))
    for name, template in templates["unanswerable"].items():
        yield Question(name, "unanswerable", fill(template, values), "The documents do not say.", ())


def _calculate(formula: Mapping[str, Any], values: Figures) -> str:
    numerator = Decimal(values[formula["value"]])
    if "minus" in formula:
        numerator -= Decimal(values[formula["minus"]])
    exact = numerator * formula.get("times", 1) / Decimal(values[formula["over"]])
    rounded = exact.quantize(Decimal(10) ** -formula["places"], ROUND_HALF_UP)
    return f"{rounded:z,f}"
