"""Words and numbers: terms, folding, the value of a number, token estimates and languages."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.text.folding import fold
    from trailbench.text.languages import Language
    from trailbench.text.numbers import parse_number
    from trailbench.text.tokens import clip, count_tokens

__all__ = ["Language", "clip", "count_tokens", "fold", "parse_number"]
__getattr__ = lazy_exports(__name__)
