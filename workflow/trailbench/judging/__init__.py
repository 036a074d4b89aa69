"""Scoring answers: the scorers, the rules and the judge behind correctness, and people's reviews."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "reviews": ["read_reviews"],
        "rules.deciding": ["decide"],
        "scorer": ["Score", "Scorer", "ScoringContext"],
    },
)
