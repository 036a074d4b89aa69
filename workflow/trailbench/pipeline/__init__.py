"""What the Snakefile and its scripts need: the plan of a run, and when a job must rerun."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"plan": ["Plan"]})
