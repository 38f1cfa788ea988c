"""Compensating for class imbalance, by the logit adjustment of Menon and others (2021).

A network that sees 200 fours for each nine does well by never predicting nine. So in training, the logarithm
of each class's prior is added to its logit. That favours the common classes, and leaves the network to learn
only what the images show. At inference nothing is added, so a rare class is not penalised.
"""

import numpy as np

# A class of this size, relative to the largest, is not adjusted. So nearly balanced data is left alone.
COMMON_CLASS_THRESHOLD = 0.5


def compute_class_priors(labels: np.ndarray) -> np.ndarray:
    """Return an unnormalised prior for each label up to the highest: 1 if it is common, and less if rare."""
    counts = np.bincount(labels)
    priors = np.minimum(counts / (COMMON_CLASS_THRESHOLD * counts.max()), 1)
    priors[counts == 0] = 1  # so that the network itself learns never to predict a class that has no images
    return priors.astype("float32")
