import subprocess
import sys

from helpers.data import batches, load_mnist, scale
from helpers.models import CNN, PRETRAINED_PATH, load_pretrained
from helpers.scoring import accuracy, predict
from helpers.training import FusedAdam, distort, make_step, train

import keras
import numpy as np
import pytest
import tensorflow as tf


@pytest.fixture(scope="module")
def mnist():
    return load_mnist()


def build_linear_model():
    dense = keras.layers.Dense(10, kernel_initializer="zeros")
    return keras.Sequential([keras.Input((28, 28, 1)), keras.layers.Flatten(), dense])


@pytest.mark.parametrize("make_variable", [tf.Variable, keras.Variable])
def test_fused_adam_matches_keras_adam(make_variable):
    gradients = np.random.default_rng(0).normal(size=(5, 3, 4)).astype("float32")
    results = []
    for optimizer in FusedAdam(0.01), keras.optimizers.Adam(0.01):
        variable = make_variable(np.ones((3, 4), "float32"))
        for gradient in gradients:
            optimizer.apply([tf.constant(gradient)], [variable])
        results.append(variable.numpy())
    np.testing.assert_allclose(*results, atol=1e-6)
    assert np.abs(results[0] - 1).max() > 0.01


def test_fused_adam_updates_mirrored_variables():
    with (strategy := tf.distribute.MirroredStrategy(["CPU:0"])).scope():
        variable, optimizer = keras.Variable(np.ones(2, "float32")), FusedAdam(0.1)
        optimizer.build([variable])
    strategy.run(lambda: optimizer.apply([tf.constant([3.0, -2.0])], [variable]))
    np.testing.assert_allclose(variable.numpy(), [0.9, 1.1], atol=1e-4)


def test_train_matches_numpy_gradient_descent(mnist):
    model = build_linear_model()
    options = {"steps": 5, "batch_size": 20, "every": 2, "seed": 3}
    history = train(model, keras.optimizers.SGD(0.5), mnist.train, validation=mnist.validation, **options)

    weights, biases, losses = np.zeros((784, 10)), np.zeros(10), []
    batch_iterator = batches(mnist.train, 20, seed=3)
    for _ in range(5):
        images, labels = next(batch_iterator)
        x, y = images.reshape(20, 784), np.eye(10)[labels]
        probabilities = np.exp(x @ weights + biases)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        losses.append(-np.log(probabilities[y == 1]).mean())
        weights -= 0.5 * x.T @ (probabilities - y) / 20
        biases -= 0.5 * (probabilities - y).mean(axis=0)
    np.testing.assert_allclose(model.get_weights()[0], weights, atol=1e-5)
    np.testing.assert_allclose(history.losses, losses, rtol=1e-4)
    assert list(history.validation) == [2, 4, 5]


def test_label_smoothing_matches_keras(mnist):
    model = build_linear_model()
    model.set_weights(
        [np.random.default_rng(0).normal(size=array.shape) / 10 for array in model.get_weights()]
    )
    images, labels = next(batches(mnist.train, 20))
    loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=0.1)
    expected = loss(np.eye(10)[labels], model(images))
    assert np.isclose(make_step(model, keras.optimizers.SGD(), smoothing=0.1)(images, labels), expected)


def test_cnn_applies_dropout_only_in_training(mnist):
    model, images = CNN(), scale(mnist.test.images[:2])
    np.testing.assert_allclose(model(images), model(images), atol=1e-5)
    assert not np.allclose(model(images), model(images, training=True), atol=1e-2)


def test_cnn_rejects_other_image_size():
    with pytest.raises(tf.errors.InvalidArgumentError):
        CNN()(np.zeros((1, 56, 56, 1), "float32"))


def test_distort_shifts_each_image_independently():
    dots = np.zeros((500, 28, 28, 1), "float32")
    dots[:, 12:16, 12:16] = 1
    tf.random.set_seed(0)
    np.testing.assert_allclose(distort(dots, 0.0), dots, atol=1e-5)
    columns = distort(dots, 0.1).numpy().sum(axis=(1, 3))
    offsets = columns @ np.arange(28) / columns.sum(axis=1) - 13.5
    assert abs(offsets.mean()) < 0.15
    assert 1.1 < np.abs(offsets).max() < 1.9


def test_shipped_model_is_small_and_accurate(mnist):
    assert PRETRAINED_PATH.stat().st_size < 2_000_000
    assert accuracy(load_pretrained(), mnist.validation) >= 0.996


def test_predict_rejects_scaled_images(mnist):
    with pytest.raises(ValueError, match="uint8"):
        predict(build_linear_model(), mnist.test.images[:2] / 255)


def test_plots_and_scoring_do_not_import_tensorflow():
    code = "import sys, helpers.plots, helpers.scoring; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("label", [-1, 3])
def test_out_of_range_label_raises_before_any_update(label):
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(3, kernel_initializer="zeros")])
    step = make_step(model, keras.optimizers.SGD(1.0))
    with pytest.raises(tf.errors.InvalidArgumentError, match="labels must be from 0 to 2"):
        step(np.ones((2, 2), "float32"), np.array([0, label], "int32"))
    assert not any(array.any() for array in model.get_weights())


@pytest.mark.parametrize("module", ["helpers.models", "helpers.training"])
def test_tensorflow_import_through_helpers_is_silent(module):
    code = f"import {module}, sys; print('still open', file=sys.stderr)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr.strip() == b"still open"
