"""Fail unless a GPU's training step gives the same gradient as the CPU's. ``tools.try_gpu`` runs this.

Listing the GPU is not enough: TensorFlow also lists devices whose compute capability it does not support.
"""

import sys

import numpy as np
import tensorflow as tf

RELATIVE_TOLERANCE = 0.02  # of the largest gradient; a GPU may multiply with three significant digits


def run_training_step(kernel: tf.Variable, images: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    """Train a minimal CNN on one batch, and return the gradient."""
    with tf.GradientTape() as tape:
        feature_maps = tf.nn.tanh(tf.nn.conv2d(images, kernel, 1, "SAME"))
        features = tf.reduce_mean(feature_maps, axis=[1, 2])
        logits = features @ tf.transpose(features)
        loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))
    gradient = tape.gradient(loss, kernel)
    kernel.assign_sub(0.1 * gradient)
    return gradient


def compute_gradient(device: str, use_xla: bool) -> np.ndarray:
    rng = np.random.default_rng(0)
    brightness = np.linspace(-1, 1, 4, dtype=np.float32).reshape(4, 1, 1, 1)
    images = brightness * rng.random((4, 28, 28, 1), np.float32)
    with tf.device(device):
        kernel = tf.Variable(rng.standard_normal((5, 5, 1, 8), np.float32) / 5)
        step = tf.function(run_training_step, jit_compile=use_xla, autograph=False)
        return step(kernel, images, tf.eye(4)).numpy()


def validate_device(device: str) -> None:
    expected = compute_gradient("CPU", use_xla=False)
    tf.config.set_soft_device_placement(False)  # otherwise operations silently fall back to the CPU
    for use_xla in False, True:  # on a GPU, Keras's fit compiles its step with XLA
        print(f"Running a training step {'with' if use_xla else 'without'} XLA.", flush=True)
        max_difference = np.abs(compute_gradient(device, use_xla) - expected).max()
        if not max_difference <= RELATIVE_TOLERANCE * np.abs(expected).max():  # NaN fails too
            sys.exit(f"The GPU's gradient differs from the CPU's by more than {RELATIVE_TOLERANCE:.0%}.")


def main() -> None:
    gpus = tf.config.list_physical_devices("GPU")
    if not gpus:
        sys.exit("TensorFlow sees no GPU.")
    print("Device details:", tf.config.experimental.get_device_details(gpus[0]))
    print("book/installing.md lists the supported compute capabilities.")
    validate_device("GPU")


if __name__ == "__main__":
    main()
