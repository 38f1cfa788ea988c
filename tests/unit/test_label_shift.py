"""``accuracy`` refuses labels that are a shift of the model's classes, and scores any others."""

from helpers.scoring import accuracy

import numpy as np
import pytest

CLASSES = np.arange(200) % 10


def compute_accuracy(predictions, labels):
    """Score a model that predicts the class that is stored in each image's first pixel."""
    images = np.zeros((len(predictions), 2, 2), np.uint8)
    images[:, 0, 0] = predictions
    return accuracy(lambda batch: np.eye(10)[batch[:, 0, 0, 0].astype(int)], (images, labels), white=255)


@pytest.mark.parametrize("missing_class", range(9))
def test_accuracy_refuses_labels_renumbered_around_a_missing_class(missing_class):
    predictions = np.delete(CLASSES, np.equal(CLASSES, missing_class))
    _, labels = np.unique(predictions, return_inverse=True)
    with pytest.raises(ValueError, match="class_names="):
        compute_accuracy(predictions, labels)
    assert compute_accuracy(predictions, predictions) == 1


@pytest.mark.parametrize("shift", [-1, 1, 4])
def test_accuracy_refuses_cyclic_shift(shift):
    with pytest.raises(ValueError, match="must index the model's classes"):
        compute_accuracy(CLASSES, (CLASSES + shift) % 10)


@pytest.mark.parametrize(
    ("predictions", "labels"),
    [
        (np.full(200, 3), CLASSES),
        (np.where(CLASSES == 4, 9, CLASSES), CLASSES),
        (np.full(50, 9), np.full(50, 6)),
        (np.array([0, 7]), np.array([0, 1])),
        *[(np.random.default_rng(seed).integers(10, size=200), CLASSES % 3) for seed in range(5)],
    ],
)
def test_accuracy_scores_poor_predictions(predictions, labels):
    assert compute_accuracy(predictions, labels) == np.mean(predictions == labels)
