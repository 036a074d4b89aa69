"""Building, opening, searching and asking a corpus. It knows nothing of gold data or of Snakemake."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"corpus": ["Corpus"], "indexes": ["build_index"], "needs": ["Needs"]}
)
