"""What is true of a fictional company. Money is in thousands of dollars, and totals are derived, so they add up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Segment:
    """A line of business, and its revenue in one year."""

    name: str
    revenue: int


@dataclass(frozen=True)
class IncomeStatement:
    """One year's revenue and costs."""

    segments: tuple[Segment, ...]
    cost_of_sales: int
    operating_expenses: int
    depreciation: int
    interest: int
    tax: int

    @property
    def revenue(self) -> int:
        return sum(segment.revenue for segment in self.segments)

    @property
    def gross_profit(self) -> int:
        return self.revenue - self.cost_of_sales

    @property
    def operating_profit(self) -> int:
        return self.gross_profit - self.operating_expenses - self.depreciation

    @property
    def profit_before_tax(self) -> int:
        return self.operating_profit - self.interest

    @property
    def profit(self) -> int:
        return self.profit_before_tax - self.tax


@dataclass(frozen=True)
class BalanceSheet:
    """What a company owns and owes at the end of a year."""

    cash: int
    receivables: int
    inventories: int
    plant: int
    current_liabilities: int
    borrowings: int
    share_capital: int
    retained_earnings: int

    @property
    def current_assets(self) -> int:
        return self.cash + self.receivables + self.inventories

    @property
    def total_assets(self) -> int:
        return self.current_assets + self.plant

    @property
    def liabilities_and_equity(self) -> int:
        return self.current_liabilities + self.borrowings + self.share_capital + self.retained_earnings

    @property
    def working_capital(self) -> int:
        return self.receivables + self.inventories - self.current_liabilities


@dataclass(frozen=True)
class Accounts:
    """One year's statements. The cash flows follow from the income statement and the two balance sheets."""

    income: IncomeStatement
    opening: BalanceSheet
    closing: BalanceSheet
    capital_expenditure: int
    dividends: int

    @property
    def working_capital_release(self) -> int:
        return self.opening.working_capital - self.closing.working_capital

    @property
    def operating_cash_flow(self) -> int:
        return self.income.profit + self.income.depreciation + self.working_capital_release

    @property
    def net_borrowing(self) -> int:
        return self.closing.borrowings - self.opening.borrowings

    @property
    def net_cash_flow(self) -> int:
        return self.operating_cash_flow - self.capital_expenditure + self.net_borrowing - self.dividends


@dataclass(frozen=True)
class Officers:
    """The names of those who lead a company."""

    chair: str
    chief_executive: str
    finance_chief: str


@dataclass(frozen=True)
class Site:
    """A company's works in one town."""

    town: str
    square_metres: int


@dataclass(frozen=True)
class Subsidiary:
    """A company that the reporting company controls."""

    name: str
    country: str
    percent_owned: int


@dataclass(frozen=True)
class Matter:
    """Something a report must disclose, such as a recall. `detail` is None in a year that had none."""

    topic: str
    detail: str | None


@dataclass(frozen=True)
class CompanyYear:
    """The facts of a company that change from year to year."""

    year: int
    accounts: Accounts
    employees: int
    wages: int
    research: int
    loan_maturity: int
    officers: Officers
    board_meetings: int
    auditor: str
    main_site: Site
    second_site: Site
    matters: tuple[Matter, ...]


@dataclass(frozen=True)
class Company:
    """The lasting facts of a company, and its `history` year by year."""

    short_name: str
    name: str
    group: str
    goods: str
    founded: int
    headquarters: str
    subsidiaries: tuple[Subsidiary, ...]
    history: tuple[CompanyYear, ...]

    def during(self, year: int) -> CompanyYear:
        """Return the company's facts for one year."""
        return {past.year: past for past in self.history}[year]
