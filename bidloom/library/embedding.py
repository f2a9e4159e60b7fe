"""The embedding port, and the compact form in which vectors are kept and compared."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bidloom.record import Record

type Floats = NDArray[np.float32]
type Vectors = NDArray[np.int8]

# Vectors are kept as small whole numbers. That takes a quarter of the room, and their products
# are exact in float32, so a score never depends on what else was in the batch.
_LENGTH = 256

_UNRELATED = (
    "The ferry leaves the harbour at dawn.",
    "Invoices are payable within thirty days.",
    "Describe how your servers are patched.",
    "Nurses record each patient's temperature.",
)


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Recorded with the library: vectors of different models cannot be compared."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row for each text, whatever the other texts are."""


def compact(rows: Floats) -> Vectors:
    lengths = np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return np.clip(np.rint(rows * (_LENGTH / lengths)), -127, 127).astype(np.int8)


def cosines(rows: Vectors | Floats, others: Vectors) -> Floats:
    rows, wanted = rows.astype(np.float32, copy=False), others.astype(np.float32)
    # For one vector, BLAS spends longer waking its threads than a busy machine takes without them.
    products: Floats = np.vecdot(rows, wanted) if wanted.ndim == 1 else rows @ wanted.T
    return products / np.float32(_LENGTH**2)


class Space(Record):
    """What a library's vectors are."""

    model: str = ""
    dimensions: int = 0
    noise_floor: float = 0  # the cosine of unrelated texts: near 0 or above 0.7, by model

    @classmethod
    def of(cls, embedder: Embedder) -> "Space":
        vectors = compact(embedder.embed(_UNRELATED))
        pairs = cosines(vectors, vectors)[np.triu_indices(len(vectors), 1)]
        floor = min(max(round(float(pairs.mean()), 2), 0), 0.9)
        return cls(model=embedder.name, dimensions=vectors.shape[1], noise_floor=floor)
