"""Experiments that a run may add to the main comparison. Each folder declares one `Experiment`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"experiment": ["Experiment"], "registry": ["EXPERIMENTS"]}
)
