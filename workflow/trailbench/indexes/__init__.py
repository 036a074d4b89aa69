"""What systems search: chunks, BM25, vectors, tables, trees and forests. Each is declared as an `Index`."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.indexes.index import Index, OpenIndexes

__all__ = ["Index", "OpenIndexes"]
__getattr__ = lazy_exports(__name__)
