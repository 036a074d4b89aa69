"""The systems under test: one file each, which defines `SYSTEM`. What they share is in `base`, `agent` and `tools`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "base.registry": ["load_system", "system_names"],
        "base.system": ["Agent", "Components", "Retriever"],
    },
)
