"""The report as Markdown and HTML, and its tables as CSV."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.report.markdown import render_report
    from trailbench.report.page import render_page
    from trailbench.report.spreadsheets import write_csvs

__all__ = ["render_page", "render_report", "write_csvs"]
__getattr__ = lazy_exports(__name__)
