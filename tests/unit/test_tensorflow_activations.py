"""``--model`` and ``share`` take a model that was written with ``activation=tf.nn.softmax``."""

import os

from helpers.widgets import DigitPad
from mnist_book.command.tensorflow_activations import SHARED_NAMES
from mnist_book.command.user_model import load_model

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers


@pytest.fixture
def save_and_load(tmp_path, monkeypatch):
    def round_trip_model(*activations):
        keras.utils.set_random_seed(0)
        dense_layers = [layers.Dense(10, activation) for activation in activations]
        model = keras.Sequential([keras.Input((8, 8, 1)), layers.Flatten(), *dense_layers])
        model.save(tmp_path / "model.keras")
        return model, load_model(tmp_path / "model.keras", None, "light", 1).model

    monkeypatch.setattr(os, "environ", os.environ.copy())
    return round_trip_model


def test_tensorflow_activations_load_as_equivalent_functions(save_and_load):
    functions = [getattr(tf.nn, name) for name in [*SHARED_NAMES.split(), "log_softmax", "softmax"]]
    _, loaded = save_and_load(*functions)
    values = np.linspace(-8, 8, 50, dtype=np.float32)[None]
    for function, layer in zip(functions, loaded.layers[1:], strict=True):
        np.testing.assert_allclose(layer.activation(values), function(values), atol=1e-5)


def test_loaded_model_gives_same_outputs_and_runs_in_pad(save_and_load):
    model, loaded = save_and_load(tf.nn.relu, tf.nn.softmax)
    images = np.random.default_rng(0).random((3, 8, 8, 1), np.float32)
    np.testing.assert_allclose(loaded(images), model(images), atol=1e-6)
    assert DigitPad(loaded, dark_ink=False, white=1).network["layers"][-1]["activation"] == "softmax"


def test_unknown_function_is_rejected_by_name(save_and_load):
    with pytest.raises(ValueError, match="uses the function sin, which is not Keras's"):
        save_and_load(tf.sin, tf.nn.softmax)
