"""The networks that more than one chapter uses."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from helpers.pixel_format import PixelFormat, read_record, write_record
from helpers.quiet import quietly

with quietly():
    import keras
    import tensorflow as tf
    from keras import layers

PRETRAINED_PATH = Path(__file__).with_name("pretrained.keras")

# The book's networks take pixels from 0 to 1. For a new one the ink is immaterial, until training records it.
DEFAULT_PIXEL_FORMAT = PixelFormat(white=1, dark_ink=False)

Initialiser = Callable[[Sequence[int]], tf.Tensor]  # from a shape to initial values


def he_start(shape: Sequence[int]) -> tf.Tensor:
    """He initialisation: draw weights that keep the activations' scale from one ReLU layer to the next."""
    fan_in = math.prod(shape[:-1])
    return tf.random.normal(shape, stddev=math.sqrt(2 / fan_in))


def count_parameters(variables: Iterable[tf.Variable]) -> int:
    """Count the scalar parameters in the variables."""
    return sum(math.prod(variable.shape) for variable in variables)


class CNN(tf.Module):
    """The classic CNN: two rounds of convolution and pooling, then two dense layers.

    Args:
        weight_start: gives the initial values for weights of a shape.
        bias_start: the same for biases.
        drop: the fraction of the dense layer's outputs that dropout drops in training.
        kernel: the side of both convolutions' kernels.
        side: the side of the square input images.
        classes: the number of logits.
        channels: 1 for grey images, and 3 for colour.
    """

    takes_scaled_pixels = True  # which still holds when a checkpoint has replaced the weights

    def __init__(
        self,
        weight_start: Initialiser = he_start,
        bias_start: Initialiser = tf.zeros,
        *,
        drop: float = 0.5,
        kernel: int = 5,
        side: int = 28,
        classes: int = 10,
        channels: int = 1,
    ) -> None:
        super().__init__()
        self.drop = drop
        self.side = side
        pooled_size = math.ceil(side / 4)  # halved twice
        shapes = {
            "conv1": (kernel, kernel, channels, 32),
            "conv2": (kernel, kernel, 32, 64),
            "dense": (pooled_size * pooled_size * 64, 1024),
            "logits": (1024, classes),
        }
        self.weights = {name: tf.Variable(weight_start(shape)) for name, shape in shapes.items()}
        # There is a bias for each output, and the outputs are the last axis.
        self.biases = {name: tf.Variable(bias_start(shape[-1:])) for name, shape in shapes.items()}
        write_record(self, DEFAULT_PIXEL_FORMAT)

    @property
    def input_shape(self) -> tuple:
        """The shape of a batch, as a Keras model gives it."""
        channel_count = self.weights["conv1"].shape[2]
        return (None, self.side, self.side, channel_count)

    def activations(self, images: tf.Tensor, training: bool = False) -> dict[str, tf.Tensor]:
        """Return every layer's output by name, for scaled images, flat or square."""
        batch_size = tf.shape(images)[0]
        feature_count = self.weights["dense"].shape[0]

        inputs = tf.reshape(images, [batch_size, *self.input_shape[1:]])
        conv1 = tf.nn.relu(self._convolve(inputs, "conv1"))
        pool1 = tf.nn.max_pool2d(conv1, ksize=2, strides=2, padding="SAME")
        conv2 = tf.nn.relu(self._convolve(pool1, "conv2"))
        pool2 = tf.nn.max_pool2d(conv2, ksize=2, strides=2, padding="SAME")
        flattened = tf.reshape(pool2, [-1, feature_count])
        dense = tf.nn.relu(flattened @ self.weights["dense"] + self.biases["dense"])
        dropped = tf.nn.dropout(dense, rate=self.drop) if training else dense
        logits = dropped @ self.weights["logits"] + self.biases["logits"]

        return {
            "conv1": conv1,
            "pool1": pool1,
            "conv2": conv2,
            "pool2": pool2,
            "dense": dense,
            "logits": logits,
        }

    def _convolve(self, feature_maps: tf.Tensor, name: str) -> tf.Tensor:
        convolved = tf.nn.conv2d(feature_maps, self.weights[name], strides=1, padding="SAME")
        return tf.nn.bias_add(convolved, self.biases[name])

    def __call__(self, images: tf.Tensor, training: bool = False) -> tf.Tensor:
        """Return the logits."""
        return self.activations(images, training)["logits"]

    def to_keras(self) -> keras.Model:
        """Return a Keras model with a copy of the weights, which can be saved as a ``.keras`` file."""
        # The sizes are read from the weights, which a reader may have replaced.
        *kernel_size1, _, filter_count1 = self.weights["conv1"].shape
        *kernel_size2, _, filter_count2 = self.weights["conv2"].shape
        unit_count, class_count = self.weights["logits"].shape
        model = keras.Sequential(
            [
                keras.Input(self.input_shape[1:]),
                layers.Conv2D(filter_count1, kernel_size1, padding="same", activation="relu"),
                layers.MaxPooling2D(padding="same"),
                layers.Conv2D(filter_count2, kernel_size2, padding="same", activation="relu"),
                layers.MaxPooling2D(padding="same"),
                layers.Flatten(),
                layers.Dense(unit_count, activation="relu"),
                layers.Dropout(self.drop),
                layers.Dense(class_count),
            ]
        )
        arrays = []
        for name in "conv1", "conv2", "dense", "logits":
            arrays += [self.weights[name].numpy(), self.biases[name].numpy()]
        model.set_weights(arrays)
        write_record(model, read_record(self) or PixelFormat(white=1, dark_ink=None))
        return model


def compact_cnn(
    width: int, *, deep: bool = False, side: int = 28, classes: int = 10, channels: int = 1
) -> keras.Model:
    """Build the small network that Better and faster starts from.

    It takes images with ``channels`` channels, and its first convolution has ``width`` filters.
    ``deep`` adds a convolution between the poolings.
    Images smaller than MNIST's are padded at each layer. On those of twice its side or more, the first
    convolution has a stride, so that the later feature maps are about the size that they are for MNIST.
    """
    stride = max(1, side // 28)
    padding = "valid" if side >= 28 else "same"
    conv = partial(layers.Conv2D, padding=padding, use_bias=False)
    pool = partial(layers.MaxPooling2D, padding=padding)

    image = keras.Input((side, side, channels))
    first_block = _build_block(conv(width, kernel_size=4 * stride + 1, strides=stride), pool())
    second_block = _build_block(conv(2 * width, kernel_size=3), pool())
    third_block = _build_block(conv(4 * width, kernel_size=3))
    dense_block = _build_block(layers.Flatten(), layers.Dense(128, use_bias=False))
    extra_block = _build_block(conv(3 * width // 2, kernel_size=3)) if deep else []
    logits = layers.Dense(classes)
    conv_blocks = [*first_block, *extra_block, *second_block, *third_block]
    return _build_model([image, *conv_blocks, *dense_block, logits])


def strided_cnn(
    width: int, *, deep: bool = False, side: int = 28, classes: int = 10, channels: int = 1
) -> keras.Model:
    """Build the recipes' network, whose first convolution has a stride in place of a pooling.

    That convolution has ``width`` filters, and its stride grows with the side: for 28, it is 2.
    ``deep`` adds a second before the last. Small images are padded at each layer.
    """
    stride = side // 18 + 1  # so the last feature maps are 6×6 at most
    padding = "valid" if side > 10 else "same"
    initialiser = "lecun_normal"  # whose scale suits Muon's learning rate
    conv = partial(layers.Conv2D, padding=padding, use_bias=False, kernel_initializer=initialiser)

    image = keras.Input((side, side, channels))
    first_block = _build_block(conv(width, kernel_size=3 * stride, strides=stride))
    extra_block = _build_block(conv(3 * width // 2, kernel_size=3)) if deep else []
    last_block = _build_block(conv(2 * width, kernel_size=3), layers.MaxPooling2D(padding=padding))
    dense = layers.Dense(8 * width, use_bias=False, kernel_initializer=initialiser)
    dense_block = _build_block(layers.Flatten(), dense)
    logits = layers.Dense(classes, kernel_initializer="zeros")
    return _build_model([image, *first_block, *extra_block, *last_block, *dense_block, logits])


def _build_model(model_layers: list) -> keras.Model:
    model = keras.Sequential(model_layers)
    write_record(model, DEFAULT_PIXEL_FORMAT)
    return model


def _build_block(*block_layers: keras.Layer) -> list[keras.Layer]:
    """Follow the layers with batch normalisation, whose shift replaces a bias, and a ReLU."""
    return [*block_layers, layers.BatchNormalization(momentum=0.9), layers.ReLU()]


def load_pretrained() -> keras.Model:
    """Load the shipped model. It takes float32 N×28×28×1 in [0, 1] and gives ten logits."""
    model = keras.saving.load_model(PRETRAINED_PATH)
    write_record(model, DEFAULT_PIXEL_FORMAT)
    return model
