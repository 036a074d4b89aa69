"""Chat, embedding and reranking, each through the cache, the meter and the budget."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.models.chat import Chat
    from trailbench.models.embedder import Embedder
    from trailbench.models.pool import Models
    from trailbench.models.reranker import Reranker

__all__ = ["Chat", "Embedder", "Models", "Reranker"]
__getattr__ = lazy_exports(__name__)
