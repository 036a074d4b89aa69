"""Building, opening, searching and asking a corpus. It knows nothing of gold data or of Snakemake."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.engine.corpus import Corpus
    from trailbench.engine.indexes import build_index
    from trailbench.engine.needs import Needs

__all__ = ["Corpus", "Needs", "build_index"]
__getattr__ = lazy_exports(__name__)
