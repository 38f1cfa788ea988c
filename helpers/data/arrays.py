"""Validating user-supplied images and labels, and converting them to one canonical form."""

import numpy as np
from numpy.typing import ArrayLike

MAX_SCALED_PIXEL = 2  # resizing can raise a scaled pixel above 1, and no uint8 image is this dark


def validate_images(images: ArrayLike) -> np.ndarray:
    """Return pixels of 0 to 255. RGB images keep their channel axis, and greyscale images lose it."""
    _validate_not_tf_dataset(images)
    images = np.asarray(images)
    if images.dtype != np.uint8 and images.size > 0:
        _validate_pixel_range(images)
    if images.ndim != 4 or images.shape[3] == 3:
        return images
    if images.shape[3] != 1:
        raise ValueError(
            f"images must be N×height×width, with 1 or 3 channels last if any, got shape {images.shape}"
        )
    return images[..., 0]


def add_channel_axis(images: np.ndarray) -> np.ndarray:
    """Add a channel axis to validated greyscale images."""
    return images if images.ndim == 4 else images[..., np.newaxis]


def _validate_not_tf_dataset(images: object) -> None:
    if hasattr(images, "element_spec"):
        raise ValueError(
            "expected arrays, got a tf.data.Dataset; pass it to the model's own predict, evaluate or fit"
        )


def _validate_pixel_range(images: np.ndarray) -> None:
    if not has_numeric_dtype(images):
        raise ValueError(f"images must be uint8 pixels from 0 to 255, got {images.dtype}")
    min_value, max_value = images.min(), images.max()
    is_in_range = min_value >= 0 and max_value <= 255  # false for NaN
    is_scaled = np.issubdtype(images.dtype, np.floating) and 0 < max_value <= MAX_SCALED_PIXEL
    if is_scaled or not is_in_range:
        raise ValueError(
            f"images must be uint8 pixels from 0 to 255, got {images.dtype} from {min_value:.3g} to "
            f"{max_value:.3g}; if they are already scaled, pass the unscaled pixels"
        )


def has_numeric_dtype(array: np.ndarray) -> bool:
    """Return whether ``array`` has an integer or floating-point dtype."""
    return np.isdtype(array.dtype, ("integral", "real floating"))


def validate_labels(labels: ArrayLike | None, image_count: int) -> np.ndarray:
    """Return a class index for each image. ``labels`` may be a vector, a column or one-hot rows."""
    if labels is None:
        raise ValueError(
            "the split has no labels (labels=None); to get predictions without labels, use predict"
        )
    labels = np.asarray(labels)
    if not has_numeric_dtype(labels) and labels.dtype != bool:
        raise ValueError(
            f"labels must be numbers, not text or objects, got dtype {labels.dtype}; "
            "use names, labels = np.unique(labels, return_inverse=True)"
        )
    labels = _convert_to_class_indices(labels)
    if len(labels) != image_count:
        raise ValueError(f"got {image_count:,} images but {len(labels):,} labels; expected equal counts")
    is_class_index = np.isfinite(labels) & (labels >= 0) & (labels == np.floor(labels))
    if not is_class_index.all():
        index = np.flatnonzero(~is_class_index)[0]
        raise ValueError(f"labels must be non-negative integers, got {labels[index]} at index {index}")
    return labels.astype(np.int32)


def _convert_to_class_indices(labels: np.ndarray) -> np.ndarray:
    if labels.ndim == 1:
        return labels
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim == 2 and _is_one_hot(labels):
        return labels.argmax(axis=1)
    raise ValueError(f"labels must be one integer or one one-hot row an image, got shape {labels.shape}")


def _is_one_hot(rows: np.ndarray) -> bool:
    is_binary = np.isin(rows, (0, 1)).all()
    has_unit_row_sums = (rows.sum(axis=1) == 1).all()
    return bool(is_binary and has_unit_row_sums)


def validate_split(split: tuple[ArrayLike, ArrayLike | None]) -> tuple[np.ndarray, np.ndarray]:
    """Return the images and labels of a ``Split``, or of any such pair."""
    _validate_not_tf_dataset(split)
    if not isinstance(split, tuple | list) or len(split) != 2:
        raise ValueError(
            f"split must be a pair (images, labels), such as load_mnist().train, got {type(split).__name__}"
        )
    images = validate_images(split[0])
    labels = validate_labels(split[1], len(images))
    return images, labels


def validate_output_shape(output_shape: tuple[int, ...], labels: np.ndarray | None = None) -> None:
    """Raise ``ValueError`` unless the model has one output for each class."""
    if len(output_shape) != 2 or output_shape[1] < 2:
        raise ValueError(
            f"the model's output shape is {output_shape}, expected (batch size, class count); "
            "end it in a Dense layer with one unit for each class, two for binary classification"
        )
    class_count = output_shape[1]
    max_label = 0 if labels is None else labels.max(initial=0)
    if max_label >= class_count:
        raise ValueError(
            f"labels must be from 0 to {class_count - 1} for this model, got a maximum of {max_label}; "
            f"give its last layer {max_label + 1} units"
        )
