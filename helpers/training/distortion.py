"""Data augmentation."""

import keras
import numpy as np
import tensorflow as tf


@tf.function(autograph=False, reduce_retracing=True)
def distort(images: tf.Tensor, distortion: float) -> tf.Tensor:
    """Stretch, shear, rotate and shift each scaled image, of any size, at random.

    Each of the affine transform's six parameters varies by up to ``distortion``.
    Shifts are in half-widths. Pixels from beyond the edge are filled with the colour of the image's corners.
    """
    if len(images.shape) != 4:
        raise ValueError(
            f"images must have a channel axis, N×height×width×channels, got shape {images.shape}; "
            "pass scale(images)"
        )
    images = tf.cast(images, tf.float32)
    image_count = tf.shape(images)[0]
    height = tf.shape(images)[1]
    width = tf.shape(images)[2]
    centre = (tf.cast([[width], [height]], tf.float32) - 1) / 2

    matrix = tf.eye(2) + tf.random.uniform([image_count, 2, 2], -distortion, distortion)
    translation = centre * tf.random.uniform([image_count, 2, 1], -distortion, distortion)
    # The matrix acts about the corner pixel, so move the centre back to where it was.
    moved_centre = tf.reduce_sum(matrix * tf.transpose(centre), axis=2, keepdims=True)
    offset = translation + centre - moved_centre

    affine_parameters = tf.reshape(tf.concat([matrix, offset], axis=2), [image_count, 6])
    transforms = tf.pad(affine_parameters, [[0, 0], [0, 2]])  # two more zeros: no perspective
    background = _estimate_background(images)  # subtracted first, since the transform fills with zeros
    transformed = keras.ops.image.affine_transform(
        images - background, transforms, data_format="channels_last"
    )
    return transformed + background


def _estimate_background(images: tf.Tensor) -> tf.Tensor:
    """Return the median of each image's four corners, as N×1×1×channels."""
    corners = tf.stack([images[:, 0, 0], images[:, 0, -1], images[:, -1, 0], images[:, -1, -1]])
    middle_sum = tf.reduce_sum(corners, 0) - tf.reduce_min(corners, 0) - tf.reduce_max(corners, 0)
    return middle_sum[:, tf.newaxis, tf.newaxis] / 2


def vary_stroke_width(images: tf.Tensor, max_amount: float) -> tf.Tensor:
    """Make each scaled image's strokes thicker or thinner, by changing the grey pixels along their edges."""
    amounts = tf.random.uniform([tf.shape(images)[0], 1, 1, 1], -max_amount, max_amount)
    changes = amounts * images * (1 - images)  # none where a pixel is black or white
    return tf.clip_by_value(images + changes, 0, 1)


def shift_images(images: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shift each of N×height×width×channels images at random, by up to one pixel on each axis.

    The offsets are integers, so fine detail stays sharp, where ``distort`` would blur it.
    """
    image_count, height, width, _ = images.shape
    padded = np.pad(images, [(0, 0), (1, 1), (1, 1), (0, 0)], mode="edge")
    offsets = rng.integers(3, size=(image_count, 2))  # of the crop in the padded image; (1, 1) is no shift
    shifted = np.empty_like(images)
    for index, (top, left) in enumerate(offsets.tolist()):
        shifted[index] = padded[index, top : top + height, left : left + width]
    return shifted
