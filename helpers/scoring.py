"""A trained model's predictions and accuracy."""

from helpers.data import Split
from helpers.data.arrays import validate_images, validate_output_shape, validate_split
from helpers.model_inspection import Model, run_model, validate_batch_shape
from helpers.pixel_format import resolve_white

import numpy as np

MIN_SHIFTED_FRACTION = 0.75  # of a label's images, which must all get the same other class
MIN_SHIFTED_COUNT = 8  # images; fewer may be ordinary errors


def predict(model: Model, images: np.ndarray, *, white: float | None = None) -> np.ndarray:
    """Return the model's logits for unscaled images, grey or in colour, one row an image.

    A model that ends in a softmax gives probabilities instead. It gets pixels from 0 to ``white``, which is
    1 or 255. You can omit that for a model that the helpers built or trained, one that starts with
    ``Rescaling``, or one that reads MNIST's digits.

    Raises:
        ValueError: if the images do not fit the model, or if its scaling is unknown or contradicted.
    """
    return _compute_outputs(model, validate_images(images), None, white)


def accuracy(model: Model, split: Split, *, white: float | None = None) -> float:
    """Return the fraction of the split whose highest logit is at the right label.

    ``white`` is as for ``predict``. Without it, the split's labels check the scaling.

    Raises:
        ValueError: as ``predict`` does, or if the labels are a shift of the model's classes.
    """
    images, labels = validate_split(split)
    logits = _compute_outputs(model, images, labels, white)
    validate_output_shape(logits.shape, labels)
    predictions = logits.argmax(axis=1)
    _validate_label_order(labels, predictions, class_count=logits.shape[1])
    return float(np.mean(predictions == labels))


def _compute_outputs(
    model: Model, images: np.ndarray, labels: np.ndarray | None, white: float | None
) -> np.ndarray:
    validate_batch_shape(model, images.shape)
    return run_model(model, images, resolve_white(model, images, labels, white))


def _validate_label_order(labels: np.ndarray, predictions: np.ndarray, class_count: int) -> None:
    """Refuse labels that number the model's classes in order, but with gaps or from another start."""
    present_labels = np.unique(labels)
    modal_classes = np.array([np.bincount(predictions[labels == label]).argmax() for label in present_labels])
    shifts = modal_classes - present_labels
    is_constant_shift = len(present_labels) > 2 and np.ptp(shifts % class_count) == 0
    # A directory that lacks a class is numbered from 0 without gaps, which lowers every later label.
    is_renumbered = 1 < len(present_labels) == labels.max() + 1 and (np.diff(modal_classes) > 0).all()
    if not shifts.any() or not (is_constant_shift or is_renumbered):
        return

    is_shifted = np.isin(labels, present_labels[shifts != 0])
    has_modal_class = predictions == modal_classes[np.searchsorted(present_labels, labels)]
    if is_shifted.sum() >= MIN_SHIFTED_COUNT and has_modal_class[is_shifted].mean() >= MIN_SHIFTED_FRACTION:
        raise ValueError(
            f"labels must index the model's classes, but it predicts {modal_classes.tolist()} for labels "
            f"{present_labels.tolist()}; pass the training set's class_names= to read_image_folders, "
            "or renumber the labels"
        )
