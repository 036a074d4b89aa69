"""The models of one job. Each is opened once, and all pay from one wallet."""

from pathlib import Path

from trailbench.config.roles import ChatModel, EmbeddingModel, RerankerModel, Runtime
from trailbench.models.backends.vllm.state import reserve_card
from trailbench.models.billing.ledger import Ledger
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat
from trailbench.models.embedder import Embedder
from trailbench.models.owner import exit_with_owner
from trailbench.models.reranker import Reranker


class Models:
    """Hands out one job's models. With `indexing`, half of the remaining budget is kept for asking questions."""

    def __init__(self, runtime: Runtime, *, indexing: bool = False) -> None:
        exit_with_owner()
        self.runtime = runtime
        self.wallet = Wallet(runtime.budget_usd, Ledger(Path(runtime.ledger)))
        if indexing:
            self.wallet.hold_back_half()
        self._embedders: dict[EmbeddingModel, Embedder] = {}
        self._rerankers: dict[RerankerModel, Reranker] = {}

    def chat(self, role: str, model: ChatModel) -> Chat:
        """Return a new `Chat` for the model, whose usage is metered under `role`."""
        if model.backend == "vllm":
            reserve_card()
        return Chat(role, model, self.runtime, self.wallet)

    def embedder(self, model: EmbeddingModel) -> Embedder:
        """Return this job's one embedder for the model."""
        if model not in self._embedders:
            self._embedders[model] = Embedder(model, self.runtime, self.wallet)
        return self._embedders[model]

    def reranker(self, model: RerankerModel) -> Reranker:
        """Return this job's one reranker for the model."""
        if model not in self._rerankers:
            self._rerankers[model] = Reranker(model, self.runtime)
        return self._rerankers[model]
