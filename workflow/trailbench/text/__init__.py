"""Words and numbers: terms, folding, the value of a number, token estimates and languages."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "folding": ["fold"],
        "languages": ["Language"],
        "numbers": ["parse_number"],
        "tokens": ["clip", "count_tokens"],
    },
)
