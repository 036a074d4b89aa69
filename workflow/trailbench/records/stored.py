"""The version that every stored record carries."""

from typing import Literal

from msgspec import Struct


class Stored(Struct, kw_only=True):
    """A record that is a file, or a line of one. Add fields with defaults; any other change needs a new version."""

    version: Literal[1] = 1
