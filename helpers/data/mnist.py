"""Loading MNIST-style data sets, from four files or from Keras's npz."""

from pathlib import Path
from typing import NamedTuple

from helpers.data.dataset_files import find_dataset_files, parse_dataset_name
from helpers.data.files import undo_transposition
from helpers.data.idx import read_idx
from helpers.data.npz import read_npz
from helpers.data.splits import Dataset, Split
from helpers.errors import prefix_errors_with_path

import numpy as np

BUNDLED = Path(__file__).parent / "bundled"
NPZ_ARRAY_NAMES = ("x_train", "y_train", "x_test", "y_test")
VALIDATION_IMAGE_COUNT = 5000
MAX_VALIDATION_FRACTION = 0.2


class NamedArray(NamedTuple):
    name: str  # the file name or the npz key, for error messages
    values: np.ndarray


def load_mnist(path: str | Path | None = None, *, transposed: bool | None = None) -> Dataset:
    """Return MNIST as 55,000 training, 5,000 validation and 10,000 test digits.

    Each split is a pair of uint8 arrays: N×28×28 images and N labels. The validation images are the first
    5,000 of the training file, unless either part would then lack a class, or fewer than 5,000 would be left.
    In that case they are a stratified random sample: 20%, or less if that would exceed 5,000.

    Args:
        path: Keras's ``mnist.npz``, or a directory of four IDX or npz files. If a directory contains several
            data sets, pass any one file of a set. Without a path, the copy inside this package is read.
        transposed: whether the images are stored column by column. It defaults to True for EMNIST's files.

    Raises:
        ValueError: a file is missing, corrupt or of the wrong shape. The message names it.
    """
    path = BUNDLED if path is None else Path(path).expanduser()
    if path.is_dir():
        arrays = [_read_identical_copies(copies) for copies in find_dataset_files(path)]
        file_name = arrays[0].name
    elif dataset_name := parse_dataset_name(path):
        arrays = [_read_identical_copies(copies) for copies in find_dataset_files(path.parent, dataset_name)]
        file_name = path.name
    else:
        arrays = list(map(NamedArray, NPZ_ARRAY_NAMES, read_npz(path, NPZ_ARRAY_NAMES), strict=True))
        file_name = path.name

    x_train, y_train, x_test, y_test = arrays
    with prefix_errors_with_path(path):
        images, labels = _build_split(x_train, y_train)
        test_images, test_labels = _build_split(x_test, y_test)
        validation_mask = _compute_validation_mask(labels)
        images = undo_transposition(images, file_name, transposed)
        test_images = undo_transposition(test_images, file_name, transposed)
    return Dataset(
        train=Split(images[~validation_mask], labels[~validation_mask]),
        validation=Split(images[validation_mask], labels[validation_mask]),
        test=Split(test_images, test_labels),
    )


def _read_identical_copies(paths: list[Path]) -> NamedArray:
    first_path, *other_paths = paths
    values = _read_array_file(first_path)
    for other_path in other_paths:
        if not np.array_equal(values, _read_array_file(other_path)):
            raise ValueError(f"{first_path}: differs from {other_path}; keep only one of them")
    return NamedArray(first_path.name, values)


def _read_array_file(path: Path) -> np.ndarray:
    if path.suffix.lower() == ".npz":
        return read_npz(path)[0]
    return read_idx(path)


def _build_split(x: NamedArray, y: NamedArray) -> Split:
    images, labels = x.values, y.values
    if images.shape[1:] not in {(28, 28), (28, 28, 1), (784,)} or len(images) == 0:
        raise ValueError(f"{x.name} has shape {images.shape}, expected (N, 28, 28) with N > 0")
    if labels.ndim != 1:
        raise ValueError(f"{y.name} has shape {labels.shape}, expected (N,)")
    if len(images) != len(labels):
        raise ValueError(f"{x.name} has {len(images):,} images, but {y.name} has {len(labels):,} labels")
    return Split(images.reshape(-1, 28, 28), labels)


def _compute_validation_mask(labels: np.ndarray) -> np.ndarray:
    """Return, for each image of the training file, whether it belongs to the validation split."""
    has_enough_images = len(labels) >= 2 * VALIDATION_IMAGE_COUNT
    has_same_classes = set(labels[:VALIDATION_IMAGE_COUNT]) == set(labels[VALIDATION_IMAGE_COUNT:])
    if has_enough_images and has_same_classes:
        return np.arange(len(labels)) < VALIDATION_IMAGE_COUNT

    rng = np.random.default_rng(0)
    fraction = min(MAX_VALIDATION_FRACTION, VALIDATION_IMAGE_COUNT / len(labels))
    validation_mask = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        class_indices = rng.permutation(np.flatnonzero(labels == label))
        validation_count = max(1, int(fraction * len(class_indices)))
        candidate_indices = class_indices[1:]  # one image always remains for training
        validation_mask[candidate_indices[:validation_count]] = True
    if not validation_mask.any():
        raise ValueError("has one training image of each class, which leaves none for validation")
    return validation_mask
