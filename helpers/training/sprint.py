"""Several training steps of a recipe in one graph call, with as few operations as possible."""

from collections.abc import Callable

from helpers.training.adam import FusedAdam
from helpers.training.distortion import distort, vary_stroke_width

import keras
import numpy as np
import tensorflow as tf

LABEL_SMOOTHING = 0.1  # the fraction of each label that is spread over all the classes
STROKE_VARIATION_FACTOR = 10  # strokes vary this much for each unit of distortion

# The search that chose these four is in docs/benchmarks.md.
ADAM_LEARNING_RATE = 0.005  # at its peak
MUON_LEARNING_RATE = 0.1  # at its peak; larger, as it scales a whole matrix's update and not one weight's
MOMENTUM = 0.8  # the fraction of the velocity that a step of Muon keeps
WEIGHT_DECAY = 0.015  # how far each of Muon's steps shrinks the kernels, for a learning rate of 1

# A Newton–Schulz iteration maps each singular value s to a s + b s³ + c s⁵, with these coefficients.
# Keller Jordan tuned the three for Muon, to raise small values quickly and leave large ones near 1.
LINEAR_COEFFICIENT = 3.4445
CUBIC_COEFFICIENT = -4.775
QUINTIC_COEFFICIENT = 2.0315
ITERATION_COUNT = 3  # he uses five, but more were not worth their time here


def orthogonalise(matrix: tf.Tensor) -> tf.Tensor:
    """Bring a matrix's singular values towards 1, by Newton–Schulz iteration."""
    x = tf.math.l2_normalize(matrix)  # now no singular value is over 1
    identity = tf.eye(matrix.shape[1])
    for _ in range(ITERATION_COUNT):
        gram_matrix = tf.matmul(x, x, transpose_a=True)
        x = x @ (
            LINEAR_COEFFICIENT * identity
            + gram_matrix @ (QUINTIC_COEFFICIENT * gram_matrix + CUBIC_COEFFICIENT * identity)
        )
    return x


def apply_muon_update(
    kernel: keras.Variable, velocity: tf.Variable, gradient: tf.Tensor, learning_rate: tf.Tensor
) -> None:
    """Apply an orthogonalised momentum update, with weight decay."""
    velocity.assign(MOMENTUM * velocity + gradient)
    nesterov_update = gradient + MOMENTUM * velocity
    update_matrix = tf.reshape(nesterov_update, [-1, kernel.shape[-1]])  # a column for each output channel
    direction = tf.reshape(orthogonalise(update_matrix), kernel.shape)
    kernel.value.assign_sub(learning_rate * (direction + WEIGHT_DECAY * kernel.value))


class MuonAndAdam:
    """Updates a model's hidden kernels by Muon, and its other weights by Adam. Both rates are peak rates."""

    def __init__(self, model: keras.Sequential, muon_learning_rate: float, adam_learning_rate: float) -> None:
        self.muon_learning_rate = muon_learning_rate
        self.adam_learning_rate = adam_learning_rate
        self.kernels = [layer.kernel for layer in model.layers[:-1] if hasattr(layer, "kernel")]
        kernel_ids = {id(kernel) for kernel in self.kernels}  # since == would compare their values
        self.other_weights = [weight for weight in model.trainable_weights if id(weight) not in kernel_ids]
        self.velocities = [tf.Variable(tf.zeros(kernel.shape)) for kernel in self.kernels]
        self.adam = FusedAdam()
        self.adam.build(self.other_weights)

    @property
    def weights(self) -> list[keras.Variable]:
        return self.kernels + self.other_weights

    def apply(self, gradients: list[tf.Tensor], learning_rate_scale: tf.Tensor) -> None:
        """Apply the gradients of ``weights``, at this fraction of the peak learning rates."""
        muon_gradients = gradients[: len(self.kernels)]
        adam_gradients = gradients[len(self.kernels) :]
        for kernel, velocity, gradient in zip(self.kernels, self.velocities, muon_gradients, strict=True):
            apply_muon_update(kernel, velocity, gradient, learning_rate_scale * self.muon_learning_rate)
        self.adam.learning_rate = learning_rate_scale * self.adam_learning_rate
        self.adam.apply(adam_gradients)


def fused_normalisation(layer: keras.layers.BatchNormalization, x: tf.Tensor) -> tf.Tensor:
    """Do in one operation what the layer does in training."""
    gamma, beta, mean, variance = (weight.value for weight in layer.weights)
    # The operation takes only feature maps, so a dense layer's outputs become maps of 1×1.
    feature_maps = x if len(x.shape) == 4 else tf.reshape(x, [-1, 1, 1, x.shape[1]])
    feature_maps, new_mean, new_variance = tf.compat.v1.nn.fused_batch_norm(
        feature_maps, gamma, beta, mean, variance, layer.epsilon, exponential_avg_factor=1 - layer.momentum
    )
    mean.assign(new_mean)
    variance.assign(new_variance)
    return tf.reshape(feature_maps, x.shape)


def call_with_fused_ops(model: keras.Sequential, x: tf.Tensor) -> tf.Tensor:
    """Do what the model does in training, with its normalisations fused."""
    for layer in model.layers:
        is_normalisation = isinstance(layer, keras.layers.BatchNormalization)
        x = fused_normalisation(layer, x) if is_normalisation else layer.call(x)
    return x


def make_multi_step(
    model: keras.Sequential, batch_size: int, distortion: float, class_priors: np.ndarray | None = None
) -> Callable:
    """Return a function that trains on a stack of batches.

    It takes unscaled images with a channel axis, labels, and each step's fraction of the peak learning rates.
    It returns the uncertainty about each image, which is 1 minus the highest probability.
    ``class_priors`` are from ``compute_class_priors``. Without them, all the classes count as common.
    """
    optimizer = MuonAndAdam(model, MUON_LEARNING_RATE, ADAM_LEARNING_RATE)
    _, height, width, channel_count = model.input_shape
    _, class_count = model.output_shape
    if class_priors is None:
        class_priors = np.ones(class_count, "float32")
    # Spread evenly, the smoothing could give a rare class more than its own images do.
    smoothing_targets = LABEL_SMOOTHING * class_priors / class_priors.sum()

    def train_step(batch: tuple[tf.Tensor, tf.Tensor, tf.Tensor]) -> tf.Tensor:
        images, labels, learning_rate_scale = batch
        images = images / 255
        if distortion:
            images = distort(images, distortion)
        if distortion and channel_count == 1:  # in a colour image, this would change the colours
            images = vary_stroke_width(images, STROKE_VARIATION_FACTOR * distortion)
        with tf.GradientTape() as tape:
            logits = call_with_fused_ops(model, images)
        probabilities = tf.nn.softmax(logits + np.log(class_priors))
        targets = tf.one_hot(labels, class_count) * (1 - LABEL_SMOOTHING) + smoothing_targets
        # The mean cross-entropy has this gradient at the logits, so the loss itself is never needed.
        logit_gradients = (probabilities - targets) / batch_size
        gradients = tape.gradient(logits, optimizer.weights, output_gradients=logit_gradients)
        optimizer.apply(gradients, learning_rate_scale)
        return 1 - tf.reduce_max(probabilities, axis=1)

    def multi_step(images: tf.Tensor, labels: tf.Tensor, learning_rate_scales: tf.Tensor) -> tf.Tensor:
        # A loop inside the graph, which runs the steps in sequence.
        return tf.map_fn(
            train_step,
            (images, labels, learning_rate_scales),
            parallel_iterations=1,
            fn_output_signature=tf.float32,
        )

    input_signature = [
        tf.TensorSpec([None, batch_size, height, width, channel_count], tf.float32),
        tf.TensorSpec([None, batch_size], tf.int32),
        tf.TensorSpec([None], tf.float32),
    ]
    return tf.function(multi_step, input_signature=input_signature, autograph=False)
