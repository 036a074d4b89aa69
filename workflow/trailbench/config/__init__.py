"""Validated settings."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.config.loading import load_settings, read_config
    from trailbench.config.settings import Settings

__all__ = ["Settings", "load_settings", "read_config"]
__getattr__ = lazy_exports(__name__)
