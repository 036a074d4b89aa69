"""The typed records that stages exchange. Gold answers and evidence live in `gold` alone."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "answers": ["Answer", "Query"],
        "documents": ["Document", "Page", "Passage"],
        "trees": ["Tree"],
        "usage": ["Usage"],
    },
)
