"""Reading the config and validating its settings."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"loading": ["load_settings", "read_config"], "settings": ["Settings"]}
)
