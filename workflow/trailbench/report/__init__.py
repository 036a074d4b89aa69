"""The report as Markdown and HTML, and its tables as CSV."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"markdown": ["render_report"], "page": ["render_page"], "spreadsheets": ["write_csvs"]}
)
