"""One step of training, for any model that gives a score for each class."""

from collections.abc import Callable

from helpers.data.arrays import MAX_SCALED_PIXEL, validate_output_shape
from helpers.model_inspection import SIGMOID_OUTPUT_MESSAGE, get_batch_shape, recover_logits
from helpers.pixel_format import PixelFormat, detect_dark_ink, resolve_white, validate_white, write_record

import keras
import numpy as np
import tensorflow as tf

MIN_AUGMENTED_PIXEL = -100  # added noise can take black below 0, but centred pixels go lower


def make_step(
    model: tf.Module,
    optimizer: keras.optimizers.Optimizer,
    smoothing: float = 0.0,
    *,
    white: float | None = None,
) -> Callable[[tf.Tensor, tf.Tensor], tf.Tensor]:
    """Return a function that trains the model on one batch from ``batches``, and returns that batch's loss.

    The loss is the cross-entropy, plus any penalties of a Keras model's layers. The model may end in logits
    or a softmax. ``smoothing`` is the fraction of each one-hot label that is spread evenly over all classes.
    ``white`` is as for ``predict``. Without it, the first batch's labels check the scaling.
    """
    if not isinstance(optimizer, keras.optimizers.Optimizer):
        raise ValueError(f"optimizer must be an instance such as keras.optimizers.Adam(), got {optimizer!r}")
    validate_white(white)
    is_built = getattr(model, "built", True)  # a Keras model with no Input is not, until its first call
    if is_built and model.trainable_variables:
        optimizer.build(list(model.trainable_variables))  # now, so that a checkpoint can restore its state

    update_weights = _compile_update(model, optimizer, smoothing)
    is_first_batch = True
    pixel_format = None

    def train_step(images: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        nonlocal is_first_batch, pixel_format
        if not tf.executing_eagerly():  # so the batch has no values to check
            if white is None:
                raise ValueError("inside a tf.function, make_step needs white=1 or white=255")
            return update_weights(images, labels, white)
        if is_first_batch:
            pixel_format = _resolve_batch_format(model, np.asarray(images), np.asarray(labels), white)
            is_first_batch = False
        if pixel_format is None:
            return update_weights(images, labels, white)
        loss = update_weights(images, labels, pixel_format.white)
        write_record(model, pixel_format)
        return loss

    return train_step


def _compile_update(model: tf.Module, optimizer: keras.optimizers.Optimizer, smoothing: float) -> Callable:
    @tf.function(autograph=False)
    def update_weights(images: tf.Tensor, labels: tf.Tensor, white: float) -> tf.Tensor:
        with tf.GradientTape() as tape:
            outputs = model(_convert_input(model, images, white), training=True)
            logits = _get_logits(outputs)
            targets = _encode_targets(labels, logits.shape[-1], smoothing)
            loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))
            for penalty in getattr(model, "losses", []):
                loss += penalty
        variables = _get_trainable_variables(model, tape)
        gradients = tape.gradient(loss, variables)
        optimizer.apply(gradients, variables)
        return loss

    return update_weights


def _resolve_batch_format(
    model: tf.Module, images: np.ndarray, labels: np.ndarray, white: float | None
) -> PixelFormat | None:
    """Return the format in which the model gets this batch, or None if the caller has scaled it otherwise."""
    is_scaled = images.max() <= MAX_SCALED_PIXEL
    pixels = images * 255.0 if is_scaled else images
    if white is None:
        _validate_label_shape(labels.shape)
    resolved_white = resolve_white(model, pixels, labels.astype(int), white)
    if pixels.min() >= MIN_AUGMENTED_PIXEL and (is_scaled or resolved_white == 255):
        return PixelFormat(resolved_white, detect_dark_ink(pixels))
    if white is None:
        raise ValueError(
            f"images must be from 0 to 1, as from batches, got {images.min():.3g} to {images.max():.3g}; "
            "pass scale(images), or white=255 for unscaled pixels, or white=1 to train on other values"
        )
    return None


def _get_trainable_variables(model: tf.Module, tape: tf.GradientTape) -> list[tf.Variable]:
    """Call this only after the model has run, since some create their variables at the first call."""
    variables = list(model.trainable_variables)
    has_unlisted_variables = len(tape.watched_variables()) > len(variables)
    if not variables or (has_unlisted_variables and _has_untracked_layers(model)):
        raise ValueError(
            "the model does not list its weights as trainable_variables; "
            "unfreeze its layers, or if it is a class that holds some, derive it from keras.Model"
        )
    return variables


def _has_untracked_layers(model: tf.Module) -> bool:
    """A ``tf.Module`` does not list the weights of the Keras layers that it holds."""
    if not isinstance(model, tf.Module):
        return False
    attributes = tf.nest.flatten(vars(model))
    return any(isinstance(attribute, keras.Layer) for attribute in attributes)


def _convert_input(model: tf.Module, images: tf.Tensor, white: float) -> tf.Tensor:
    shape = tuple(images.shape)
    if hasattr(model, "input_shape") and None not in shape[1:]:
        images = tf.reshape(images, get_batch_shape(model, shape))
    if white == 1:
        return images
    images = tf.cast(images, tf.float32)
    is_scaled = tf.reduce_max(images) <= MAX_SCALED_PIXEL
    return tf.where(is_scaled, white * images, images)


def _get_logits(outputs: tf.Tensor) -> tf.Tensor:
    """Undo a final softmax, which the loss would apply a second time."""
    validate_output_shape(tuple(outputs.shape))
    # Inside a tf.function, a tensor knows the operation that made it. Find the last that did arithmetic.
    operation = outputs.op
    while operation.type in {"Identity", "Cast", "Reshape"}:
        operation = operation.inputs[0].op
    if operation.type == "Sigmoid":
        raise ValueError(SIGMOID_OUTPUT_MESSAGE)
    if operation.type == "Softmax":  # whose input is exact, even where a probability underflows
        return tf.reshape(operation.inputs[0], [-1, outputs.shape[1]])
    if operation.type in {"AddV2", "BiasAdd", "MatMul"}:
        return outputs
    # A softmax that is written out, or is inside a tf.function of its own, shows only in its values.
    return recover_logits(outputs, keras.ops)


def _validate_label_shape(shape: tuple) -> None:
    if len(shape) != 1:
        raise ValueError(f"labels must be one integer an image, as from batches, got shape {shape}")


def _encode_targets(labels: tf.Tensor, class_count: int, smoothing: float) -> tf.Tensor:
    _validate_label_shape(tuple(labels.shape))
    one_hot = tf.one_hot(labels, class_count)  # all zeros, with no error, for a label out of range
    is_in_range = tf.reduce_all(tf.reduce_any(one_hot > 0, axis=1))
    assertion = tf.debugging.Assert(is_in_range, [f"labels must be from 0 to {class_count - 1}"])
    with tf.control_dependencies([assertion]):  # or the update may run first
        return one_hot * (1 - smoothing) + smoothing / class_count
