"""What a job asks for: threads, memory, time and a card. Memory and time grow with the input, and with each attempt.

Whether a run is on a cluster is not known until the rules have been read, so they are given functions.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from trailbench.config.roles import Model
from trailbench.pipeline.plan import Plan
from trailbench.records.documents import Source

Wildcards = Any
Used = Sequence[Model] | Callable[[Wildcards], Sequence[Model]]

MEM_MB = 4000
"""For every `SOURCES_MB` of a corpus's files."""
SOURCES_MB = 2000
CPU_MODEL_MEM_MB = 4000
GPU_MODEL_MEM_MB = 20_000
MODEL_THREADS = 8
# A file that a rule has yet to download or generate.
UNSEEN_MB = 2.0


class JobResources:
    """Gives each kind of job its `threads` and `resources`."""

    def __init__(self, plan: Plan, cores: Callable[[], int], on_cluster: Callable[[], bool]) -> None:
        self._plan = plan
        self._cores = cores
        self._on_cluster = on_cluster
        self._corpus_mb = cache(lambda name: sum(_mb(source.path) for source in plan.contents[name].sources))

    def small(self, minutes: int = 10) -> dict[str, object]:
        """Return the resources of a job that reads no document and calls no model."""
        return {"mem_mb": 2000, "runtime": minutes, "gpu": 0}

    def reading(self, sources: Callable[[Wildcards], Sequence[Source]]) -> dict[str, object]:
        """Return the resources of a job that reads these files."""

        def minutes(w: Wildcards, attempt: int) -> int:
            """Allow the time that a scan would take, which must go through OCR."""
            return attempt * math.ceil(2 + 2 * sum(_mb(source.path) for source in sources(w)))

        # Above the parser's own limit, which reports one file as unreadable where Slurm's would end the whole group.
        mem_mb = math.ceil(max(corpus.max_memory_mb for corpus in self._plan.corpora.values())) + 500
        return {"mem_mb": mem_mb, "runtime": minutes, "gpu": 0}

    def corpus(self, used: Used = ()) -> dict[str, object]:
        """Return the resources of a job over a whole corpus, or over all of them, that calls these models."""

        def mem_mb(w: Wildcards, attempt: int) -> int:
            models = _models(used, w)
            weights = 0
            if self._gpu(models):
                weights = GPU_MODEL_MEM_MB
            elif _loads_one(models):
                weights = CPU_MODEL_MEM_MB
            return attempt * (MEM_MB * self._scale(w) + weights)

        return {
            "mem_mb": mem_mb,
            "runtime": lambda w, attempt: attempt * self._scale(w) * (240 if _models(used, w) else 30),
            "gpu": lambda w: int(self._gpu(_models(used, w))),
            "endpoint": lambda w: int(any(model.backend == "endpoint" for model in _models(used, w))),
        }

    def threads(self, used: Used) -> Callable[[Wildcards], int]:
        """Return a function that gives the threads of a job that calls these models."""

        def threads(w: Wildcards) -> int:
            models = _models(used, w)
            if not models:
                return 1
            if not self._on_cluster():
                return self._cores()  # and so takes its turn: see scheduling.py
            return MODEL_THREADS if _loads_one(models) else 2

        return threads

    def _gpu(self, models: Sequence[Model]) -> bool:
        """Say whether a job takes the card. On a cluster, only the gpu preset and vLLM queue for one."""
        if self._on_cluster() and self._plan.settings.preset != "gpu":
            return any(model.backend == "vllm" for model in models)
        return _loads_one(models)

    def _scale(self, w: Wildcards) -> int:
        """Return how many times the usual memory and time a job gets, by the size of its corpus or of all."""
        corpus = w.get("corpus")
        names = [corpus] if corpus in self._plan.corpora else list(self._plan.corpora)
        return max(1, math.ceil(sum(map(self._corpus_mb, names)) / SOURCES_MB))


def _models(used: Used, w: Wildcards) -> Sequence[Model]:
    return used(w) if callable(used) else used


def _loads_one(models: Sequence[Model]) -> bool:
    """Say whether any of these models runs on the job's own machine."""
    return any(model.backend != "endpoint" for model in models)


def _mb(path: str) -> float:
    """Return a file's size in megabytes."""
    try:
        return Path(path).stat().st_size / 1e6
    except OSError:
        return UNSEEN_MB
