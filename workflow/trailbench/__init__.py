"""Measure retrieval against navigation on your own documents, with your own model, and ship what wins."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from trailbench.analysis.notebook import outcomes
    from trailbench.engine.corpus import Corpus
    from trailbench.engine.replies import Citation, Reply
    from trailbench.engine.tools import AgentTool
    from trailbench.errors import Failure, TrailbenchError

__all__ = ["AgentTool", "Citation", "Corpus", "Failure", "Reply", "TrailbenchError", "outcomes"]
# Each name is imported when it is first used, so that importing one module does not import them all.
__getattr__, __dir__, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "analysis.notebook": ["outcomes"],
        "engine.corpus": ["Corpus"],
        "engine.replies": ["Citation", "Reply"],
        "engine.tools": ["AgentTool"],
        "errors": ["Failure", "TrailbenchError"],
    },
)
