"""Which companies and reports a corpus has. The Snakefile asks each time it is parsed, so this stays light."""

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.roster import linked_files
from trailbench.datasets.builtin.templates import load
from trailbench.resources import resource

LAST_YEAR = 2024
MAX_YEARS = 10


def document_files(*, seed: int, companies: int, years: int, multihop: int = 0, short: int = 0) -> list[str]:
    """List the file of each annual report, by company and then by year, and then any linked notes and tables."""
    covered_years = report_years(years)
    names = short_names(seed, companies)
    reports = [f"{document_id(name, year)}.pdf" for name in names for year in covered_years]
    return reports + linked_files(seed, multihop, short)


def short_names(seed: int, companies: int) -> list[str]:
    """Return a distinct one-word name for each company. A longer list starts with the shorter one."""
    words = load(resource("builtin/names.yaml"))
    names = [head + tail for head in words["heads"] for tail in words["tails"]]
    if not 1 <= companies <= len(names):
        raise ValueError(f"The built-in corpus can have 1 to {len(names)} companies, not {companies}.")
    stream(seed, "names").shuffle(names)
    return names[:companies]


def report_years(years: int) -> range:
    """Return the years that have a report, which end with `LAST_YEAR`."""
    if not 1 <= years <= MAX_YEARS:
        raise ValueError(f"The built-in corpus can cover 1 to {MAX_YEARS} years, not {years}.")
    return range(LAST_YEAR - years + 1, LAST_YEAR + 1)


def document_id(short_name: str, year: int) -> str:
    """Return the id of a company's report for a year."""
    return f"{short_name.lower()}-{year}"
