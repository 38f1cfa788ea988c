"""Cutting a sequence of epochs into batches of indices."""

from collections.abc import Callable

import numpy as np


class IndexQueue:
    """An endless queue of sample indices. When it runs out, it calls ``sample_epoch`` for more."""

    def __init__(self, sample_epoch: Callable[[], np.ndarray]) -> None:
        self._sample_epoch = sample_epoch
        self._pending_indices = np.zeros(0, int)

    def take(self, count: int) -> np.ndarray:
        """Remove and return the next ``count`` indices, which may span several epochs."""
        while len(self._pending_indices) < count:
            self._pending_indices = np.concatenate([self._pending_indices, self._sample_epoch()])
        indices = self._pending_indices[:count]
        self._pending_indices = self._pending_indices[count:]
        return indices
