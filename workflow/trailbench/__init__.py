"""Measure retrieval against navigation on your own documents, with your own model, and ship what wins."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.engine.corpus import Corpus, Reply
    from trailbench.engine.tools import AgentTool
    from trailbench.errors import Failure, TrailbenchError

__all__ = ["AgentTool", "Corpus", "Failure", "Reply", "TrailbenchError"]
__getattr__ = lazy_exports(__name__)
