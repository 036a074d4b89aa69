"""Seeded randomness that does not depend on what else is generated."""

from random import Random


def stream(*key: str | int) -> Random:
    """Return a random generator seeded by this key alone, so that adding a company or a section disturbs no other.

    `Random` hashes a string with SHA-512, which PYTHONHASHSEED does not affect.
    """
    return Random("/".join(map(str, key)))
