"""What an embedding backend must give."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from trailbench.records.usage import Usage

Side = Literal["query", "document"]
Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    vectors: Vectors
    overlong: list[bool]
    usage: Usage


class EmbeddingBackend(Protocol):
    def encode(self, texts: list[str], side: Side) -> Encoded: ...
