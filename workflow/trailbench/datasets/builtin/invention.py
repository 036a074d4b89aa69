"""Invents a company's facts from the seed and its name alone."""

from collections.abc import Iterator, Sequence
from random import Random

from trailbench.datasets.builtin.bookkeeping import keep_books, portion
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company, CompanyYear, Matter, Officers, Site, Subsidiary
from trailbench.datasets.builtin.listing import LAST_YEAR, MAX_YEARS
from trailbench.datasets.builtin.templates import load
from trailbench.resources import resource

# One year more than can be reported on, for the earliest report's comparative columns.
_YEARS = range(LAST_YEAR - MAX_YEARS, LAST_YEAR + 1)
_LOAN_TERM = 6


def invent_company(seed: int, short_name: str) -> Company:
    words = load(resource("builtin/names.yaml"))
    rng = stream(seed, short_name, "company")
    trade = rng.choice(words["trades"])
    headquarters, *towns = rng.sample(words["towns"], 3)
    roles = rng.sample(["Trading", "Logistics", "Services", "Exports", "Holdings", "Workshops"], 3)
    return Company(
        short_name=short_name,
        name=f"{short_name} {trade['name']}",
        group=words["group"],
        goods=trade["goods"],
        founded=rng.randint(1890, 1995),
        headquarters=headquarters,
        subsidiaries=tuple(
            Subsidiary(f"{short_name} {role} Ltd", country, rng.choice([60, 75, 80, 100, 100]))
            for role, country in zip(roles, rng.sample(words["countries"], len(roles)), strict=True)
        ),
        history=tuple(_history(seed, short_name, rng.sample(trade["segments"], rng.randint(3, 5)), towns)),
    )


def invent_person(rng: Random) -> str:
    words = load(resource("builtin/names.yaml"))
    return f"{rng.choice(words['given'])} {rng.choice(words['family'])}"


def _history(seed: int, short_name: str, segments: Sequence[str], towns: Sequence[str]) -> Iterator[CompanyYear]:
    auditors = load(resource("builtin/names.yaml"))["auditors"]
    rng = stream(seed, short_name, "history")
    people = _distinct_people(rng)
    officers = [next(people) for _ in range(3)]
    auditor = rng.choice(auditors)
    main_area, second_area = rng.randint(30_000, 90_000), rng.randint(4_000, 25_000)
    revenue_per_head = rng.uniform(180, 320)
    maturity = _YEARS[0] + rng.randint(2, _LOAN_TERM)
    for year, accounts in zip(_YEARS, keep_books(segments, stream(seed, short_name, "books")), strict=False):
        # Facts drift, so that the right company's report for the wrong year can mislead.
        officers = [next(people) if rng.random() < 0.3 else officer for officer in officers]
        auditor = rng.choice(auditors) if rng.random() < 0.3 else auditor
        main_area += rng.choice([0, rng.randint(500, 4_000)])
        # Refinanced before its last year, the loan is never a current liability.
        maturity = maturity if maturity > year + 1 else year + _LOAN_TERM
        revenue = accounts.income.revenue
        yield CompanyYear(
            year=year,
            accounts=accounts,
            employees=portion(round(revenue / revenue_per_head), 0.96, 1.04, rng),
            wages=portion(revenue, 0.2, 0.24, rng),
            research=portion(revenue, 0.015, 0.04, rng),
            loan_maturity=maturity,
            officers=Officers(*officers),
            board_meetings=rng.randint(5, 12),
            auditor=auditor,
            main_site=Site(towns[0], main_area),
            second_site=Site(towns[1], second_area),
            matters=_matters(seed, short_name, year),
        )


def _distinct_people(rng: Random) -> Iterator[str]:
    seen = set()
    while True:
        if (person := invent_person(rng)) not in seen:
            seen.add(person)
            yield person


def _matters(seed: int, short_name: str, year: int) -> tuple[Matter, ...]:
    """Half of the topics have something to disclose, and the other half do in the year that this one is paired with."""
    topics = load(resource("builtin/matters.yaml"))
    pair, turn = divmod(LAST_YEAR - year, 2)
    arose = stream(seed, short_name, "matters", pair).sample(list(topics), len(topics))[turn::2]
    rng = stream(seed, short_name, "details", year)
    return tuple(Matter(topic, rng.choice(topics[topic]["details"]) if topic in arose else None) for topic in topics)
