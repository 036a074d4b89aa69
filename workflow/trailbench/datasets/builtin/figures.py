"""One report's facts under the flat names that templates, statements and questions share."""

from trailbench.datasets.builtin.facts import Company, CompanyYear

Figures = dict[str, str | int]


def figures(company: Company, year: int) -> Figures:
    """Return the facts of a company's report for a year, by name.

    Every amount also has a `prior_` form. Years are strings, since they take no thousands separator.
    """
    facts = company.during(year)
    current = _amounts(facts)
    prior = _amounts(company.during(year - 1))
    subsidiary = company.subsidiaries[year % len(company.subsidiaries)]
    return {
        **current,
        **{f"prior_{name}": amount for name, amount in prior.items()},
        "company": company.name,
        "group": company.group,
        "goods": company.goods,
        "founded": str(company.founded),
        "headquarters": company.headquarters,
        "year": str(year),
        "prior_year": str(year - 1),
        "sales_trend": "higher" if current["revenue"] > prior["revenue"] else "no higher",
        "loan_maturity": str(facts.loan_maturity),
        "chair": facts.officers.chair,
        "chief_executive": facts.officers.chief_executive,
        "finance_chief": facts.officers.finance_chief,
        "board_meetings": facts.board_meetings,
        "auditor": facts.auditor,
        "main_site": facts.main_site.town,
        "main_site_area": facts.main_site.square_metres,
        "second_site": facts.second_site.town,
        "second_site_area": facts.second_site.square_metres,
        "subsidiary": subsidiary.name,
        "subsidiary_country": subsidiary.country,
    }


def _amounts(facts: CompanyYear) -> dict[str, int]:
    """Return those of a year's facts that a report also gives for the year before."""
    accounts = facts.accounts
    income = accounts.income
    sheet = accounts.closing
    return {
        "employees": facts.employees,
        "wages": facts.wages,
        "research": facts.research,
        "largest_segment_revenue": max(segment.revenue for segment in income.segments),
        "segment_total": income.revenue,
        "revenue": income.revenue,
        "cost_of_sales": income.cost_of_sales,
        "gross_profit": income.gross_profit,
        "operating_expenses": income.operating_expenses,
        "depreciation": income.depreciation,
        "operating_profit": income.operating_profit,
        "interest": income.interest,
        "profit_before_tax": income.profit_before_tax,
        "tax": income.tax,
        "profit": income.profit,
        "cash": sheet.cash,
        "receivables": sheet.receivables,
        "inventories": sheet.inventories,
        "current_assets": sheet.current_assets,
        "plant": sheet.plant,
        "total_assets": sheet.total_assets,
        "current_liabilities": sheet.current_liabilities,
        "borrowings": sheet.borrowings,
        "share_capital": sheet.share_capital,
        "retained_earnings": sheet.retained_earnings,
        "liabilities_and_equity": sheet.liabilities_and_equity,
        "working_capital_release": accounts.working_capital_release,
        "operating_cash_flow": accounts.operating_cash_flow,
        "capital_expenditure": accounts.capital_expenditure,
        "net_borrowing": accounts.net_borrowing,
        "dividends": accounts.dividends,
        "net_cash_flow": accounts.net_cash_flow,
        "opening_cash": accounts.opening.cash,
    }
