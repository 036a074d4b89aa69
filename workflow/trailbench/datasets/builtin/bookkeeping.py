"""Simulates a company's accounts, one year after another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from trailbench.datasets.builtin.facts import Accounts, BalanceSheet, IncomeStatement, Segment


def keep_books(segment_names: Sequence[str], rng: Random) -> Iterator[Accounts]:
    """Yield the accounts of successive years, without end. Each opens with the last one's closing balance sheet."""
    segments = tuple(Segment(name, rng.randint(20_000, 200_000)) for name in segment_names)
    sheet = _first_balance_sheet(sum(segment.revenue for segment in segments), rng)
    while True:
        segments = tuple(Segment(segment.name, portion(segment.revenue, 0.9, 1.18, rng)) for segment in segments)
        income = _income_statement(segments, sheet, rng)
        accounts = _close_year(income, sheet, rng)
        yield accounts
        sheet = accounts.closing


def portion(amount: int, low: float, high: float, rng: Random) -> int:
    """Return a random share of an amount, between `low` and `high` times it."""
    return round(amount * rng.uniform(low, high))


def _first_balance_sheet(revenue: int, rng: Random) -> BalanceSheet:
    """Invent a balance sheet in proportion to revenue, with the retained earnings that make it balance."""
    sheet = BalanceSheet(
        cash=portion(revenue, 0.06, 0.12, rng),
        receivables=portion(revenue, 0.11, 0.15, rng),
        inventories=portion(revenue, 0.09, 0.13, rng),
        plant=portion(revenue, 0.35, 0.5, rng),
        current_liabilities=portion(revenue, 0.11, 0.15, rng),
        borrowings=portion(revenue, 0.12, 0.22, rng),
        share_capital=portion(revenue, 0.05, 0.1, rng),
        retained_earnings=0,
    )
    return replace(sheet, retained_earnings=sheet.total_assets - sheet.liabilities_and_equity)


def _income_statement(segments: tuple[Segment, ...], opening: BalanceSheet, rng: Random) -> IncomeStatement:
    """Invent a year's costs and tax, given its revenue and its opening balance sheet."""
    revenue = sum(segment.revenue for segment in segments)
    untaxed = IncomeStatement(
        segments=segments,
        cost_of_sales=portion(revenue, 0.56, 0.63, rng),
        operating_expenses=portion(revenue, 0.19, 0.23, rng),
        depreciation=portion(opening.plant, 0.07, 0.1, rng),
        interest=portion(opening.borrowings, 0.048, 0.052, rng),
        tax=0,
    )
    return replace(untaxed, tax=portion(untaxed.profit_before_tax, 0.19, 0.26, rng))


def _close_year(income: IncomeStatement, opening: BalanceSheet, rng: Random) -> Accounts:
    """Invent a year's closing balance sheet, with the cash that makes it balance."""
    capital_expenditure = portion(income.revenue, 0.03, 0.06, rng)
    dividends = portion(income.profit, 0.4, 0.7, rng)
    closing = BalanceSheet(
        cash=0,
        receivables=portion(income.revenue, 0.11, 0.15, rng),
        inventories=portion(income.revenue, 0.09, 0.13, rng),
        plant=opening.plant + capital_expenditure - income.depreciation,
        current_liabilities=portion(income.revenue, 0.11, 0.15, rng),
        borrowings=portion(opening.borrowings, 0.85, 1.12, rng),
        share_capital=opening.share_capital,
        retained_earnings=opening.retained_earnings + income.profit - dividends,
    )
    cash = closing.liabilities_and_equity - closing.total_assets
    # A lean year is met by borrowing, so that cash is never negative.
    shortfall = max(0, portion(income.revenue, 0.02, 0.03, rng) - cash)
    closing = replace(closing, cash=cash + shortfall, borrowings=closing.borrowings + shortfall)
    return Accounts(income, opening, closing, capital_expenditure, dividends)
