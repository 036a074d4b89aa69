"""From answers and verdicts to metrics, comparisons and failures."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"rows": ["Tables", "table"], "study": ["Study"], "tables": ["build_tables"]}
)
