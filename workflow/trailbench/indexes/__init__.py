"""What systems search: chunks, BM25, vectors, tables, trees and forests. Each is declared as an `Index`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"index": ["Index", "OpenIndexes"]})
