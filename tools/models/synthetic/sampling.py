"""Random sampling functions that the whole package uses."""

import math
from collections.abc import Mapping, Sequence

import numpy as np


def sample_log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def sample_choice[Option](
    rng: np.random.Generator, options: Sequence[Option] | Mapping[Option, float]
) -> Option:
    """Return one of ``options``: uniformly from a sequence, or a mapping's key weighted by its value."""
    if not isinstance(options, Mapping):
        return options[int(rng.integers(len(options)))]
    cumulative_weights = np.cumsum(list(options.values()))
    return list(options)[cumulative_weights.searchsorted(rng.uniform(0, cumulative_weights[-1]))]
