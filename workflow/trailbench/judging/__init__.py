"""Verdicts on answers."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.judging.reviews import read_reviews
    from trailbench.judging.rules.deciding import decide

__all__ = ["decide", "read_reviews"]
__getattr__ = lazy_exports(__name__)
