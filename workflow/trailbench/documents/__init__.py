"""Turns files into pages and tables."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"extraction": ["extract"], "folder": ["find_documents"], "library": ["Library"]}
)
