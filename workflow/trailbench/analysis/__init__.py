"""From answers and verdicts to metrics, comparisons and failures."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.analysis.rows import Tables, table
    from trailbench.analysis.study import Study
    from trailbench.analysis.tables import build_tables

__all__ = ["Study", "Tables", "build_tables", "table"]
__getattr__ = lazy_exports(__name__)
