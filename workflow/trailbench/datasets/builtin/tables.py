"""The tables of an annual report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from trailbench.datasets.builtin.blocks import Row, Table
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.figures import Figures


@dataclass(frozen=True)
class _Item:
    label: str
    figure: str
    sign: int = 1
    total: bool = False
    note: str | None = None


# Keyed by section of report.yaml.
STATEMENTS = {
    "income": (
        _Item("Revenue", "revenue", note="note_segments"),
        _Item("Cost of sales", "cost_of_sales", sign=-1),
        _Item("Gross profit", "gross_profit", total=True),
        _Item("Operating expenses", "operating_expenses", sign=-1),
        _Item("Depreciation", "depreciation", sign=-1),
        _Item("Operating profit", "operating_profit", total=True),
        _Item("Interest on borrowings", "interest", sign=-1, note="note_borrowings"),
        _Item("Profit before tax", "profit_before_tax", total=True),
        _Item("Income tax", "tax", sign=-1),
        _Item("Profit for the year", "profit", total=True),
    ),
    "balance": (
        _Item("Cash", "cash"),
        _Item("Trade receivables", "receivables"),
        _Item("Inventories", "inventories"),
        _Item("Total current assets", "current_assets", total=True),
        _Item("Property, plant and equipment", "plant"),
        _Item("Total assets", "total_assets", total=True),
        _Item("Current liabilities", "current_liabilities"),
        _Item("Long-term borrowings", "borrowings", note="note_borrowings"),
        _Item("Share capital", "share_capital"),
        _Item("Retained earnings", "retained_earnings"),
        _Item("Total liabilities and equity", "liabilities_and_equity", total=True),
    ),
    "cash_flows": (
        _Item("Profit for the year", "profit"),
        _Item("Depreciation added back", "depreciation"),
        _Item("Movement in working capital", "working_capital_release"),
        _Item("Net cash from operating activities", "operating_cash_flow", total=True),
        _Item("Purchases of plant and equipment", "capital_expenditure", sign=-1),
        _Item("Borrowings drawn or repaid", "net_borrowing", note="note_borrowings"),
        _Item("Dividends paid", "dividends", sign=-1),
        _Item("Net change in cash", "net_cash_flow", total=True),
        _Item("Cash at the start of the year", "opening_cash"),
        _Item("Cash at the end of the year", "cash", total=True),
    ),
}


def statement(section: str, values: Figures, year: int) -> Table:
    rows, facts = [], []
    for item in STATEMENTS[section]:
        label = f"{item.label} (Note {values[item.note]})" if item.note else item.label
        columns = [item.figure, f"prior_{item.figure}"]
        rows.append(_row(label, [item.sign * int(values[name]) for name in columns], total=item.total))
        facts += columns
    return Table(_header(year), tuple(rows), tuple(facts))


def segment_table(company: Company, year: int) -> Table:
    now, before = (company.during(when).accounts.income.segments for when in (year, year - 1))
    amounts = {new.name: (new.revenue, old.revenue) for new, old in zip(now, before, strict=True)}
    return breakdown(amounts, year, facts=("largest_segment_revenue", "segment_total"))


def subsidiary_table(company: Company) -> Table:
    rows = tuple(Row((held.name, held.country, f"{held.percent_owned}%")) for held in company.subsidiaries)
    return Table(("Name", "Jurisdiction", "Held"), rows, facts=("subsidiary_country",))


def breakdown(amounts: Mapping[str, Sequence[int]], year: int, facts: tuple[str, ...] = ()) -> Table:
    """Each label's amounts for this year and the one before, and their totals."""
    totals = [sum(column) for column in zip(*amounts.values(), strict=True)]
    rows = [_row(label, pair) for label, pair in amounts.items()]
    return Table(_header(year), (*rows, _row("Total", totals, total=True)), facts)


def _header(year: int) -> tuple[str, ...]:
    return ("In thousands of dollars", str(year), str(year - 1))


def _row(label: str, amounts: Sequence[int], *, total: bool = False) -> Row:
    return Row((label, *(f"({-amount:,})" if amount < 0 else f"{amount:,}" for amount in amounts)), total)
