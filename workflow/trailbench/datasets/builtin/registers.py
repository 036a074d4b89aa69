"""The CSV tables. Rows are keyed by a code that only the subject's note gives, so the note cannot be skipped."""

import csv
from collections.abc import Mapping, Sequence
from io import StringIO
from random import Random

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.listing import LAST_YEAR
from trailbench.datasets.builtin.network import Network
from trailbench.datasets.builtin.roster import INSPECTIONS, PRICES, SHIPMENTS

Record = Mapping[str, str | int]
Registers = Mapping[str, Sequence[Record]]  # By document id.


def invent_registers(seed: int, network: Network) -> Registers:
    """Invent the tables of shipments, prices and inspections, each sorted by its columns from left to right."""
    rng = stream(seed, "registers")
    shipments: list[Record] = []
    for node in network["supplier"]:
        for arrival in _outcomes("late", "on time", rng):
            date = _date(rng)
            crates = rng.randint(5, 95)
            shipments.append({"date": date, "account": node.facts["code"], "crates": crates, "arrival": arrival})
    inspections: list[Record] = []
    for node in network["site"]:
        for result in _outcomes("failed", "passed", rng):
            inspections.append({"date": _date(rng), "premises": node.facts["code"], "result": result})
    prices: list[Record] = []
    for node in network["product"]:
        price = rng.randint(120, 980)
        trade_price = price - rng.randint(10, 60)
        prices.append({"item": node.facts["code"], "list_price_dollars": price, "trade_price_dollars": trade_price})
    tables = {SHIPMENTS: shipments, PRICES: prices, INSPECTIONS: inspections}
    return {document: sorted(rows, key=lambda row: tuple(row.values())) for document, rows in tables.items()}


def consult(registers: Registers, query: str, code: str | int) -> tuple[str, int]:
    """Return the id of the table that answers `query` about the subject with this code, and the answer."""

    def rows(document: str) -> list[Record]:
        return [row for row in registers[document] if code in row.values()]

    match query:
        case "price":
            return PRICES, int(rows(PRICES)[0]["list_price_dollars"])
        case "crates":
            return SHIPMENTS, sum(int(row["crates"]) for row in rows(SHIPMENTS))
        case "late":
            return SHIPMENTS, [row["arrival"] for row in rows(SHIPMENTS)].count("late")
        case "failures":
            return INSPECTIONS, [row["result"] for row in rows(INSPECTIONS)].count("failed")
    raise ValueError(f"No table answers {query!r}.")


def as_csv(rows: Sequence[Record]) -> str:
    """Return rows as the text of a CSV file with a header."""
    text = StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _outcomes(bad: str, good: str, rng: Random) -> list[str]:
    """Return some bad outcomes and some good, so that a count is neither zero nor simply the number of rows."""
    return [bad] * rng.randint(1, 4) + [good] * rng.randint(1, 2)


def _date(rng: Random) -> str:
    return f"{LAST_YEAR}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
