"""The version that every stored record carries, and the record of what a study's tables were made from."""

from typing import Literal

from msgspec import Struct


class Stored(Struct, kw_only=True):
    """A record that is a file, or a line of one. Add fields with defaults; any other change needs a new version."""

    version: Literal[1] = 1


class MadeFrom(Stored):
    """A hash of each input of a study's tables, under words that name it to the user."""

    inputs: dict[str, str]
