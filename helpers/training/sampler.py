"""Sampling training images by uncertainty, which skips most of those that are already learned."""

from helpers.data.index_queue import IndexQueue
from helpers.training.sprint import LABEL_SMOOTHING

import numpy as np

UNCERTAINTY_THRESHOLD = 0.2  # with this much more than label smoothing causes, an image is in every epoch
MIN_SAMPLING_PROBABILITY = 0.1  # the fraction of epochs that include an image with no uncertainty left


class Sampler(IndexQueue):
    """A queue of image indices, in whose epochs an uncertain image is the likelier to be included.

    The caller keeps ``uncertainties`` up to date: for each image, 1 minus the network's highest probability.
    """

    def __init__(self, image_count: int, rng: np.random.Generator) -> None:
        super().__init__(self._sample_by_uncertainty)
        self.rng = rng
        self.uncertainties = np.ones(image_count)

    def _sample_by_uncertainty(self) -> np.ndarray:
        excess_uncertainties = self.uncertainties - LABEL_SMOOTHING
        probabilities = np.clip(excess_uncertainties / UNCERTAINTY_THRESHOLD, MIN_SAMPLING_PROBABILITY, 1)
        probabilities /= probabilities.max()  # or an epoch could be empty
        is_included = self.rng.random(len(probabilities)) < probabilities
        return self.rng.permutation(np.flatnonzero(is_included))
