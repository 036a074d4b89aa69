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
# The chance that an officer, or the auditor, is replaced in a year.
_TURNOVER = 0.3


def invent_company(seed: int, short_name: str) -> Company:
    """Invent a company, with its facts for every year that a report can cover."""
    words = load(resource("builtin/names.yaml"))
    rng = stream(seed, short_name, "company")
    trade = rng.choice(words["trades"])
    headquarters, *towns = rng.sample(words["towns"], 3)
    roles = rng.sample(["Trading", "Logistics", "Services", "Exports", "Holdings", "Workshops"], 3)
    founded = rng.randint(1890, 1995)
    countries = rng.sample(words["countries"], len(roles))
    subsidiaries = []
    for role, country in zip(roles, countries, strict=True):
        percent_owned = rng.choice([60, 75, 80, 100, 100])
        subsidiaries.append(Subsidiary(f"{short_name} {role} Ltd", country, percent_owned))
    segments = rng.sample(trade["segments"], rng.randint(3, 5))
    return Company(
        short_name=short_name,
        name=f"{short_name} {trade['name']}",
        group=words["group"],
        goods=trade["goods"],
        founded=founded,
        headquarters=headquarters,
        subsidiaries=tuple(subsidiaries),
        history=tuple(_history(seed, short_name, segments, towns)),
    )


def invent_person(rng: Random) -> str:
    """Return a random given name and family name."""
    words = load(resource("builtin/names.yaml"))
    return f"{rng.choice(words['given'])} {rng.choice(words['family'])}"


def _history(seed: int, short_name: str, segments: Sequence[str], towns: Sequence[str]) -> Iterator[CompanyYear]:
    """Yield a company's facts for each year, from the earliest."""
    auditors = load(resource("builtin/names.yaml"))["auditors"]
    rng = stream(seed, short_name, "history")
    people = _distinct_people(rng)
    officers = [next(people) for _ in range(3)]
    auditor = rng.choice(auditors)
    main_town, second_town = towns
    main_area = rng.randint(30_000, 90_000)
    second_area = rng.randint(4_000, 25_000)
    revenue_per_head = rng.uniform(180, 320)
    maturity = _YEARS[0] + rng.randint(2, _LOAN_TERM)
    books = keep_books(segments, stream(seed, short_name, "books"))
    for year, accounts in zip(_YEARS, books, strict=False):
        # Facts drift, so that the right company's report for the wrong year can mislead.
        officers = [next(people) if rng.random() < _TURNOVER else officer for officer in officers]
        if rng.random() < _TURNOVER:
            auditor = rng.choice(auditors)
        main_area += rng.choice([0, rng.randint(500, 4_000)])
        # Refinanced before its last year, the loan is never a current liability.
        if maturity <= year + 1:
            maturity = year + _LOAN_TERM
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
            main_site=Site(main_town, main_area),
            second_site=Site(second_town, second_area),
            matters=_matters(seed, short_name, year),
        )


def _distinct_people(rng: Random) -> Iterator[str]:
    seen = set()
    while True:
        person = invent_person(rng)
        if person not in seen:
            seen.add(person)
            yield person


def _matters(seed: int, short_name: str, year: int) -> tuple[Matter, ...]:
    """Invent what a year's report discloses on each topic.

    Years go in pairs. Half of the topics have something to disclose in one year, and the other half in the other.
    """
    topics = load(resource("builtin/matters.yaml"))
    pair, year_in_pair = divmod(LAST_YEAR - year, 2)
    shuffled = stream(seed, short_name, "matters", pair).sample(list(topics), len(topics))
    arose = shuffled[year_in_pair::2]
    rng = stream(seed, short_name, "details", year)
    matters = []
    for topic, wording in topics.items():
        detail = rng.choice(wording["details"]) if topic in arose else None
        matters.append(Matter(topic, detail))
    return tuple(matters)
