"""The baselines against which the recipes are measured."""

import time
from collections.abc import Callable
from functools import partial
from itertools import islice

from helpers.data import batches, load_mnist, scale
from helpers.model_inspection import Model
from helpers.models import CNN
from helpers.training import FusedAdam, make_step

import keras
import numpy as np
import tensorflow as tf
from keras import layers

Step = Callable[[np.ndarray, np.ndarray], object]
LONG_RUN_STEP_COUNT = 20_000
TIMED_STEP_COUNT = 500  # for each implementation
STEPS_PER_BLOCK = 50  # the implementations alternate in blocks, since machine speed drifts


def build_session_network(seed: int = 0) -> tuple[Step, Model]:
    """Return the long run's step and model in TensorFlow 1 style: a graph, placeholders and a session."""
    v1 = tf.compat.v1

    def create_variables(*shape: int) -> tuple[tf.Variable, tf.Variable]:
        return tf.Variable(v1.truncated_normal(shape, stddev=0.1)), tf.Variable(tf.fill(shape[-1:], 0.1))

    with tf.Graph().as_default():
        v1.set_random_seed(seed)
        images, labels = v1.placeholder(tf.float32, [None, 28, 28, 1]), v1.placeholder(tf.int32, [None])
        x = images
        for weights, biases in create_variables(5, 5, 1, 32), create_variables(5, 5, 32, 64):
            x = tf.nn.max_pool2d(tf.nn.relu(tf.nn.conv2d(x, weights, 1, "SAME") + biases), 2, 2, "SAME")
        x = tf.nn.relu(v1.nn.xw_plus_b(tf.reshape(x, [-1, 3136]), *create_variables(3136, 1024)))
        output_variables = create_variables(1024, 10)
        logits, inference_logits = (
            v1.nn.xw_plus_b(tf.nn.dropout(x, 0.5), *output_variables),
            v1.nn.xw_plus_b(x, *output_variables),
        )
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
        train_op = v1.train.AdamOptimizer(1e-4).minimize(loss)
        session = v1.Session()
        session.run(v1.global_variables_initializer())
    return (
        lambda batch, batch_labels: session.run(train_op, {images: batch, labels: batch_labels}),
        lambda batch: session.run(inference_logits, {images: batch}),
    )


def build_session_step() -> Step:
    return build_session_network()[0]


def train_long_run(seed: int) -> Model:
    step, model = build_session_network(seed)
    for batch in islice(batches(load_mnist().train, 50, seed), LONG_RUN_STEP_COUNT):
        step(*batch)
    return model


def build_helpers_step() -> Step:
    """Return the long run's training step, as ``make_step`` builds it."""
    model = CNN(partial(tf.random.truncated_normal, stddev=0.1), partial(tf.fill, value=0.1))
    step = make_step(model, FusedAdam(1e-4))
    return lambda batch, batch_labels: float(step(batch, batch_labels))


def measure_step_seconds(*step_factories: Callable[[], Step]) -> list[float]:
    """Return each implementation's seconds per step, timed in alternating blocks."""
    steps = [factory() for factory in step_factories]
    batch_iterator = batches(load_mnist().train, 50)

    def time_block(step: Step) -> float:
        start_time = time.perf_counter()
        for _ in range(STEPS_PER_BLOCK):
            step(*next(batch_iterator))
        return time.perf_counter() - start_time

    _warm_up_times, *block_times = [
        [time_block(step) for step in steps] for _ in range(1 + TIMED_STEP_COUNT // STEPS_PER_BLOCK)
    ]
    return list(np.sum(block_times, axis=0) / TIMED_STEP_COUNT)


def train_simple_convnet(seed: int) -> keras.Model:
    """Train keras.io's "Simple MNIST convnet", which holds out a tenth of the 60,000 images."""
    keras.utils.set_random_seed(seed)
    mnist = load_mnist()
    images, labels = (np.concatenate(pair) for pair in zip(mnist.validation, mnist.train, strict=True))
    model = keras.Sequential([keras.Input((28, 28, 1))])
    for channel_count in 32, 64:
        model.add(layers.Conv2D(channel_count, 3, activation="relu"))
        model.add(layers.MaxPooling2D())
    for layer in layers.Flatten(), layers.Dropout(0.5), layers.Dense(10):
        model.add(layer)
    assert model.count_params() == 34_826
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    model.fit(scale(images), labels, batch_size=128, epochs=15, validation_split=0.1, verbose=0)
    return model
