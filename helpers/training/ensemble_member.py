"""One of the networks that a recipe trains."""

from helpers.data import Split
from helpers.training.class_priors import compute_class_priors
from helpers.training.distortion import shift_images
from helpers.training.sampler import Sampler
from helpers.training.sprint import make_multi_step

import keras
import numpy as np


class EnsembleMember:
    """One network in training, with its own sampler."""

    def __init__(
        self, model: keras.Model, split: Split, batch_size: int, distortion: float, rng: np.random.Generator
    ) -> None:
        self.model = model
        self.split = split
        self.batch_size = batch_size
        self.rng = rng
        self.sampler = Sampler(len(split.labels), rng)
        self.class_priors = compute_class_priors(split.labels)
        self.multi_step = make_multi_step(model, batch_size, distortion, self.class_priors)
        self.is_shifting = False

    def replace_distortion_with_shifts(self) -> None:
        self.multi_step = make_multi_step(
            self.model, self.batch_size, distortion=0, class_priors=self.class_priors
        )
        self.is_shifting = True

    def run_steps(self, learning_rate_scales: np.ndarray) -> None:
        """Run one training step at each of these fractions of the peak learning rate."""
        step_count = len(learning_rate_scales)
        indices = self.sampler.take(step_count * self.batch_size).reshape(step_count, self.batch_size)
        images = self.split.images[indices]
        labels = self.split.labels[indices]
        if self.is_shifting:
            images = np.stack([shift_images(batch, self.rng) for batch in images])
        self.sampler.uncertainties[indices] = self.multi_step(
            images.astype("float32"), labels, learning_rate_scales
        )
