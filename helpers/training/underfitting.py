"""Detecting, early in a run, that its augmentation does more harm than good.

Augmentation is a remedy for overfitting. A network that misclassifies many of its own training images, and
will see each only a few times, is underfitting. It needs milder augmentation, and more and larger steps.
docs/benchmarks.md has the measurements behind these constants.
"""

from helpers.data import Split
from helpers.scoring import predict
from helpers.training.class_priors import compute_class_priors

import keras
import numpy as np

MAX_ADAPTIVE_EPOCHS = 10  # with more, a network can memorise its images, so distortion is worth keeping
CHECK_STEP_FRACTION = 0.2  # late enough to detect underfitting, and early enough to correct it
SAMPLE_COUNT = 1000  # images, which give the error rate to about one percentage point
ERROR_RATE_THRESHOLD = 0.06  # at that step, the rate is 1% to 3% on digits, and about 15% on clothes
STEP_MULTIPLIER = 1.4  # which keeps the whole run under 1.5 times as long
LEARNING_RATE_MULTIPLIER = 1.6  # since there is much left to learn


def is_underfitting(model: keras.Model, split: Split) -> bool:
    """Return whether the model's error rate is high on its own training images, undistorted."""
    # A separate generator, so that the check does not change the training's random numbers.
    indices = np.random.default_rng(0).permutation(len(split.labels))[:SAMPLE_COUNT]
    logits = predict(model, split.images[indices], white=1)
    # As in training. Otherwise a rare class's false positives would count as errors.
    logits += np.log(compute_class_priors(split.labels))
    is_error = logits.argmax(axis=1) != split.labels[indices]
    return bool(is_error.mean() > ERROR_RATE_THRESHOLD)
