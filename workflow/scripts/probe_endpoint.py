"""Probes a model that this cache has never heard from, so that a wrong address or key stops the run at its start.

Any other is probed at the run's first cache miss, since a run that is all in the cache needs no endpoint.
"""

from trailbench.config.roles import ChatModel, EmbeddingModel, Runtime
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.cache import Cache
from trailbench.models.pool import Models
from trailbench.models.probe import explain
from trailbench.pipeline.job import run
from trailbench.storage import digest


def main(role: str, model: dict[str, object], runtime: Runtime) -> None:
    heard_from, key = Cache(runtime.cache, "probes", bool), digest([model["name"], model["revision"]])
    if heard_from.get(key):
        return
    settings = EmbeddingModel.model_validate(model) if role == "embedding" else ChatModel.model_validate(model)
    try:
        if isinstance(settings, EmbeddingModel):
            Models(runtime).embedder(settings).encode(["probe"], "query")
        else:
            Models(runtime).chat(role, settings).connect()
    except Failure as failure:
        if failure.kind != "budget_exhausted":  # that is reported with the results
            raise TrailbenchError(explain(settings, failure) if role == "embedding" else str(failure)) from None
    else:
        heard_from.put(key, True)


if __name__ == "__main__":
    run(main)
