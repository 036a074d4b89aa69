"""Chat, embedding and reranking, each through the cache, the meter and the budget."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"chat": ["Chat"], "embedder": ["Embedder"], "pool": ["Models"], "reranker": ["Reranker"]}
)
