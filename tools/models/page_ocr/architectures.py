"""The detector and the line recognizer. Both are fully convolutional, so they accept any input width."""

from pathlib import Path

from helpers.training.sprint import fused_normalisation
from mnist_book.reading.geometry import (
    ALPHABET,
    CELLS_PER_BLOCK_SIDE,
    FRAMES_PER_STRIDE,
    INPUT_HEIGHT_PIXELS,
    OUTPUTS_PER_CELL,
)

import keras
import tensorflow as tf
from keras import KerasTensor, layers

WEIGHTS_DIRECTORY = Path(__file__).parent  # the weights for Keras; the wheel has only the LiteRT files
SEQUENCE_CHANNEL_COUNT = 176  # at each output position of the line recognizer
# The receptive field covers five digits on each side, enough to tell a space from a gap between digits.
DILATION_RATES = 1, 2, 3, 6, 12, 1

IntOrPair = int | tuple[int, int]


class ExportableConv2D(layers.Conv2D):
    """Uses native dilation for inference, as LiteRT cannot run Keras's space-to-batch at a variable width.

    Training keeps space-to-batch: without AVX-512, the gradient of native dilation is sixty times slower.
    """

    def call(self, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
        if training:
            return super().call(inputs)
        padding = self.padding.upper()
        return tf.nn.conv2d(inputs, self.kernel, self.strides, padding, dilations=self.dilation_rate)


class FusedBatchNormalization(layers.BatchNormalization):
    """Trains with one fused op, where Keras uses many."""

    def call(self, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
        return fused_normalisation(self, inputs) if training else super().call(inputs)


def _apply_conv_block(
    x: KerasTensor,
    filter_count: int,
    kernel_size: IntOrPair,
    strides: IntOrPair = 1,
    padding: str = "same",
    dilation_rate: int = 1,
) -> KerasTensor:
    options = {"dilation_rate": (1, dilation_rate), "use_bias": False, "kernel_initializer": "lecun_normal"}
    x = ExportableConv2D(filter_count, kernel_size, strides, padding, **options)(x)
    return layers.ReLU()(FusedBatchNormalization(momentum=0.98)(x))


def _attach_head(image: KerasTensor, x: KerasTensor, output_count: int) -> keras.Model:
    return keras.Model(image, layers.Conv2D(output_count, 1, kernel_initializer="zeros", dtype="float32")(x))


def build_detector() -> keras.Model:
    """Build a model that outputs, for each block of pixels, every cell's objectness logit and box."""
    image = keras.Input((None, None, 1))
    x = _apply_conv_block(image, 16, 5, strides=2)
    x = _apply_conv_block(x, 32, 3, strides=2)
    x = _apply_conv_block(x, 32, 3)
    x = _apply_conv_block(x, 64, 3, strides=2)
    for _ in range(4):
        x = x + _apply_conv_block(x, 64, 3)
    return _attach_head(image, x, CELLS_PER_BLOCK_SIDE**2 * OUTPUTS_PER_CELL)


def build_line_recognizer() -> keras.Model:
    """Build a model that outputs, for each stride, its frames' logits: ``ALPHABET``, then the CTC blank."""
    image = keras.Input((INPUT_HEIGHT_PIXELS, None, 1))
    x = _apply_conv_block(image, 32, 5, strides=2)
    x = _apply_conv_block(x, 64, 3, strides=2)
    x = _apply_conv_block(x, 64, 3)
    x = _apply_conv_block(x, 96, 3, strides=(2, 1))
    x = x + _apply_conv_block(x, 96, 3)
    x = _apply_conv_block(x, SEQUENCE_CHANNEL_COUNT, (x.shape[1], 1), padding="valid")
    for dilation_rate in DILATION_RATES:
        x = x + _apply_conv_block(x, SEQUENCE_CHANNEL_COUNT, (1, 3), dilation_rate=dilation_rate)
    return _attach_head(image, x, FRAMES_PER_STRIDE * (len(ALPHABET) + 1))
