"""The loss functions of both models, and a training loop with the recipes' Muon optimizer."""

from collections.abc import Callable

from helpers.progress import progress
from helpers.training.sprint import MuonAndAdam
from mnist_book.reading.geometry import ALPHABET, CELLS_PER_BLOCK_SIDE, FRAME_WIDTH_PIXELS, FRAMES_PER_STRIDE
from tools.models.page_ocr.example_cache import QUANTIZATION_SCALE

import keras
import numpy as np
import tensorflow as tf

BATCH_SIZE = 32
PEAK_ADAM_LEARNING_RATE = 0.003
PEAK_MUON_LEARNING_RATE = 0.04
ALIGNMENT_TOLERANCE_PIXELS = 4.0  # a symbol must be emitted within this distance of its center
MASK_LOG_PENALTY = -30.0  # added to a log probability to exclude the paths through it

LossFunction = Callable[[keras.Model, tf.Tensor, tf.Tensor], tf.Tensor]


def augment_lines(images: tf.Tensor, positions: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Randomly shear, scale and translate line images and their symbols' positions. No symbol is cropped."""
    _, height, width, _ = images.shape
    parameters = tf.random.uniform([BATCH_SIZE, 4], [1, 0.94, -0.13, -1], [1.12, 1.08, 0.13, 1])
    x_scale, y_scale, shear, y_shift = tf.unstack(parameters, axis=1)
    left = (1 - x_scale) * width * tf.random.uniform([BATCH_SIZE])
    top = (1 - y_scale) * height / 2 + y_shift
    zeros = tf.zeros([BATCH_SIZE])
    sheared_left = left - shear * height / 2
    transforms = tf.stack([x_scale, shear, sheared_left, zeros, y_scale, top, zeros, zeros], axis=1)
    contrast = tf.random.uniform([BATCH_SIZE, 1, 1, 1], 0.9, 1.2)
    augmented_images = contrast * keras.ops.image.affine_transform(images, transforms)
    augmented_positions = (positions - left[:, tf.newaxis]) / x_scale[:, tf.newaxis]
    is_augmented = tf.random.uniform([BATCH_SIZE, 1]) < 0.75
    images = tf.where(is_augmented[..., tf.newaxis, tf.newaxis], augmented_images, images)
    positions = tf.where(is_augmented, augmented_positions, positions)
    return images, positions


def _compute_ctc_losses(logits: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
    # TensorFlow's fast, sparse CTC loss rejects an empty label, whose only path is all blanks.
    is_empty = labels[:, 0] < 0
    all_blank_losses = -tf.reduce_sum(tf.nn.log_softmax(logits)[..., -1], axis=1)
    labels = tf.concat([tf.maximum(labels[:, :1], 0), labels[:, 1:]], axis=1)
    sparse_labels = tf.RaggedTensor.from_tensor(labels, padding=-1).to_sparse()
    frame_counts = tf.fill([BATCH_SIZE], logits.shape[1])
    losses = tf.nn.ctc_loss(sparse_labels, logits, None, frame_counts, False, blank_index=-1)
    return tf.where(is_empty, all_blank_losses, losses)


def compute_recognition_loss(model: keras.Model, images: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    """Return the CTC loss over the paths that emit each symbol at its position, which trains alignment."""
    labels = tf.cast(targets[..., 0], tf.int32)
    images, positions = augment_lines(images, tf.cast(targets[..., 1], tf.float32))
    outputs = model(images, training=True)
    frame_count = FRAMES_PER_STRIDE * outputs.shape[2]
    log_probabilities = tf.nn.log_softmax(tf.reshape(outputs, [BATCH_SIZE, frame_count, -1]))

    frame_centers = FRAME_WIDTH_PIXELS * (tf.range(frame_count, dtype=tf.float32) + 0.5)
    distances = tf.abs(frame_centers[:, tf.newaxis] - positions[:, tf.newaxis])
    is_aligned = distances <= ALIGNMENT_TOLERANCE_PIXELS  # (batch, frame, symbol)
    one_hot_labels = tf.one_hot(labels, len(ALPHABET))
    is_allowed = tf.cast(is_aligned, tf.float32) @ one_hot_labels > 0  # (batch, frame, class)
    log_probabilities += tf.pad(tf.where(is_allowed, 0.0, MASK_LOG_PENALTY), [[0, 0], [0, 0], [0, 1]])
    # ctc_loss renormalizes each frame's probabilities. Subtracting the log normalizer undoes that.
    log_normalizer = tf.reduce_sum(tf.reduce_logsumexp(log_probabilities, axis=2), axis=1)
    return tf.reduce_mean(_compute_ctc_losses(log_probabilities, labels) - log_normalizer)


def compute_detection_loss(model: keras.Model, patches: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    patches *= tf.random.uniform([BATCH_SIZE, 1, 1, 1], 0.85, 1.15)
    cells = tf.nn.depth_to_space(model(patches, training=True), CELLS_PER_BLOCK_SIDE)
    targets = tf.cast(targets, tf.float32)
    labels = targets[..., 0]
    objectness_loss = tf.nn.sigmoid_cross_entropy_with_logits(tf.nn.relu(labels), cells[..., 0])
    box_loss = tf.reduce_sum(tf.abs(cells[..., 1:] - targets[..., 1:]) * [0.5, 1, 0.5, 2], axis=-1)
    # Negatives have double weight, since real pages are sparser. An ignored cell has only a box loss.
    losses = tf.where(labels < 0, 0.15 * box_loss, (2 - labels) * objectness_loss + 0.6 * labels * box_loss)
    return tf.reduce_sum(losses) / BATCH_SIZE


def train_model(
    model: keras.Model, compute_loss: LossFunction, examples: tuple[np.ndarray, np.ndarray], step_count: int
) -> None:
    optimizer = MuonAndAdam(model, PEAK_MUON_LEARNING_RATE, PEAK_ADAM_LEARNING_RATE)

    @tf.function(autograph=False)
    def train_step(images: tf.Tensor, targets: tf.Tensor, learning_rate_scale: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            inputs = tf.cast(images[..., tf.newaxis], tf.float32) / QUANTIZATION_SCALE
            loss = compute_loss(model, inputs, targets)
        optimizer.apply(tape.gradient(loss, optimizer.weights), learning_rate_scale)
        return loss

    images, targets = examples
    rng = np.random.default_rng(0)
    epoch_count = step_count * BATCH_SIZE // len(images) + 1
    shuffled_indices = np.concatenate([rng.permutation(len(images)) for _ in range(epoch_count)])
    losses = []
    for step in progress(range(step_count)):
        batch_indices = shuffled_indices[step * BATCH_SIZE : (step + 1) * BATCH_SIZE]
        learning_rate_scale = np.array(min((step + 1) / 50, 1, (1 - step / step_count) / 0.7), np.float32)
        losses.append(float(train_step(images[batch_indices], targets[batch_indices], learning_rate_scale)))
        if (step + 1) % (step_count // 20) == 0:
            print(f"step {step + 1}: loss {np.mean(losses[-step_count // 20 :]):.3f}", flush=True)
