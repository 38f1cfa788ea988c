"""Labelled images, and their conversion to a network's input batches."""

from collections.abc import Iterator
from typing import NamedTuple

from helpers.data.arrays import add_channel_axis, validate_images, validate_split
from helpers.data.index_queue import IndexQueue

import numpy as np


class Split(NamedTuple):
    """N images (uint8, N×height×width, and ×3 if in colour) and their N labels."""

    images: np.ndarray
    labels: np.ndarray


class Dataset(NamedTuple):
    """The splits for training, for model selection and for the final evaluation."""

    train: Split
    validation: Split
    test: Split


def scale(images: np.ndarray) -> np.ndarray:
    """Convert N×height×width pixels of 0 to 255 to float32 N×height×width×1 in [0, 1].

    Colour images, N×height×width×3, keep their shape.

    Raises:
        ValueError: if they are already scaled.
    """
    return _scale_validated_images(validate_images(images))


def batches(split: Split, size: int, seed: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield scaled images and int32 labels indefinitely, reshuffled for each epoch.

    Every batch is full: the last images of one epoch share a batch with the first of the next.
    The split may be any pair of images and labels, and its labels may be a column or one-hot rows.
    """
    images, labels = validate_split(split)  # eagerly, and not when the first batch is requested
    if size < 1 or len(labels) == 0:
        raise ValueError(
            f"size and the image count must be positive, got size={size} and {len(labels)} images"
        )
    return _generate_batches(images, labels, size, seed)


def _generate_batches(
    images: np.ndarray, labels: np.ndarray, size: int, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(seed)
    queue = IndexQueue(lambda: rng.permutation(len(labels)))
    while True:
        indices = queue.take(size)
        yield _scale_validated_images(images[indices]), labels[indices]


def _scale_validated_images(images: np.ndarray) -> np.ndarray:
    return add_channel_axis(images).astype(np.float32) / 255
