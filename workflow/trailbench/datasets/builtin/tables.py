"""The tables of an annual report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from trailbench.datasets.builtin.blocks import DraftRow, DraftTable
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.figures import Figures


@dataclass(frozen=True)
class _StatementItem:
    """A line of a financial statement. `figure` names its amount, and `note` the number of the note that it cites."""

    label: str
    figure: str
    sign: int = 1
    total: bool = False
    note: str | None = None


# Keyed by section of report.yaml.
STATEMENTS = {
    "income": (
        _StatementItem("Revenue", "revenue", note="note_segments"),
        _StatementItem("Cost of sales", "cost_of_sales", sign=-1),
        _StatementItem("Gross profit", "gross_profit", total=True),
        _StatementItem("Operating expenses", "operating_expenses", sign=-1),
        _StatementItem("Depreciation", "depreciation", sign=-1),
        _StatementItem("Operating profit", "operating_profit", total=True),
        _StatementItem("Interest on borrowings", "interest", sign=-1, note="note_borrowings"),
        _StatementItem("Profit before tax", "profit_before_tax", total=True),
        _StatementItem("Income tax", "tax", sign=-1),
        _StatementItem("Profit for the year", "profit", total=True),
    ),
    "balance": (
        _StatementItem("Cash", "cash"),
        _StatementItem("Trade receivables", "receivables"),
        _StatementItem("Inventories", "inventories"),
        _StatementItem("Total current assets", "current_assets", total=True),
        _StatementItem("Property, plant and equipment", "plant"),
        _StatementItem("Total assets", "total_assets", total=True),
        _StatementItem("Current liabilities", "current_liabilities"),
        _StatementItem("Long-term borrowings", "borrowings", note="note_borrowings"),
        _StatementItem("Share capital", "share_capital"),
        _StatementItem("Retained earnings", "retained_earnings"),
        _StatementItem("Total liabilities and equity", "liabilities_and_equity", total=True),
    ),
    "cash_flows": (
        _StatementItem("Profit for the year", "profit"),
        _StatementItem("Depreciation added back", "depreciation"),
        _StatementItem("Movement in working capital", "working_capital_release"),
        _StatementItem("Net cash from operating activities", "operating_cash_flow", total=True),
        _StatementItem("Purchases of plant and equipment", "capital_expenditure", sign=-1),
        _StatementItem("Borrowings drawn or repaid", "net_borrowing", note="note_borrowings"),
        _StatementItem("Dividends paid", "dividends", sign=-1),
        _StatementItem("Net change in cash", "net_cash_flow", total=True),
        _StatementItem("Cash at the start of the year", "opening_cash"),
        _StatementItem("Cash at the end of the year", "cash", total=True),
    ),
}


def statement(section: str, values: Figures, year: int) -> DraftTable:
    """Return one of the financial statements, for this year and the one before."""
    rows = []
    facts = []
    for item in STATEMENTS[section]:
        label = f"{item.label} (Note {values[item.note]})" if item.note else item.label
        columns = [item.figure, f"prior_{item.figure}"]
        amounts = [item.sign * int(values[name]) for name in columns]
        rows.append(_row(label, amounts, total=item.total))
        facts += columns
    return DraftTable(_header(year), tuple(rows), tuple(facts))


def segment_table(company: Company, year: int) -> DraftTable:
    """Return the table of revenue by segment."""
    current = company.during(year).accounts.income.segments
    prior = company.during(year - 1).accounts.income.segments
    amounts = {new.name: (new.revenue, old.revenue) for new, old in zip(current, prior, strict=True)}
    return breakdown(amounts, year, facts=("largest_segment_revenue", "segment_total"))


def subsidiary_table(company: Company) -> DraftTable:
    """Return the table of a company's subsidiaries."""
    rows = tuple(
        DraftRow((subsidiary.name, subsidiary.country, f"{subsidiary.percent_owned}%"))
        for subsidiary in company.subsidiaries
    )
    return DraftTable(("Name", "Jurisdiction", "Held"), rows, facts=("subsidiary_country",))


def breakdown(amounts: Mapping[str, tuple[int, int]], year: int, facts: tuple[str, ...] = ()) -> DraftTable:
    """Return a table of each label's amounts for this year and the one before, with their totals."""
    current_total = sum(current for current, _ in amounts.values())
    prior_total = sum(prior for _, prior in amounts.values())
    rows = [_row(label, pair) for label, pair in amounts.items()]
    rows.append(_row("Total", [current_total, prior_total], total=True))
    return DraftTable(_header(year), tuple(rows), facts)


def _header(year: int) -> tuple[str, ...]:
    return ("In thousands of dollars", str(year), str(year - 1))


def _row(label: str, amounts: Sequence[int], *, total: bool = False) -> DraftRow:
    """Return a row of amounts, with negative ones in brackets."""
    cells = [f"({-amount:,})" if amount < 0 else f"{amount:,}" for amount in amounts]
    return DraftRow((label, *cells), total)
