"""The pad runs a user's model as Keras does, or names the layer that it cannot run."""

import os

from helpers.data import load_mnist
from helpers.models import CNN
from helpers.scoring import predict
from helpers.widgets import DigitPad
from mnist_book.command.share import export_model_page
from tests.browser.conftest import PHONE_VIEWPORT
from tests.browser.test_pad import draw_with_touch, get_viewport_strokes

import keras
import numpy as np
import pytest
from keras import layers
from playwright.sync_api import expect
from scipy.special import softmax


def build_random_model(seed):
    rng = np.random.default_rng(seed)

    def choose_option(*choices):
        return choices[rng.integers(len(choices))]

    def choose_activation():
        return choose_option(None, "relu", "relu", "sigmoid", "tanh", "elu", "leaky_relu", "silu")

    def build_window_layer(layer_class, *arguments, **options):
        return layer_class(
            *arguments,
            choose_option(1, 2, 3),
            strides=choose_option(1, 1, 2),
            padding=choose_option("same", "valid"),
            **options,
        )

    side = choose_option(20, 23, 28)
    shape = choose_option((side, side, 1), (side, side), (side * side,))
    model_layers = choose_option([], [layers.Rescaling(1 / 255)], [layers.Rescaling(1 / 127.5, -1)])
    model_layers += [
        layers.Reshape((side, side, 1)),
        choose_option(layers.RandomRotation, layers.RandomZoom)(0.2),
    ]
    model_layers += [
        build_window_layer(
            layers.Conv2D,
            choose_option(2, 5),
            activation=choose_activation(),
            use_bias=choose_option(True, False),
        ),
        choose_option(
            layers.BatchNormalization(scale=choose_option(True, False)), layers.ReLU(), layers.Dropout(0.5)
        ),
        build_window_layer(choose_option(layers.MaxPooling2D, layers.AveragePooling2D)),
        keras.Sequential([build_window_layer(layers.Conv2D, 3), layers.Activation(choose_activation())]),
        choose_option(layers.Flatten, layers.Flatten, layers.GlobalAveragePooling2D)(),
        layers.Dense(8, choose_activation(), use_bias=choose_option(True, False)),
        choose_option(layers.BatchNormalization(center=choose_option(True, False)), layers.Dropout(0.3)),
    ]
    class_count, output_type = choose_option(2, 10, 26), choose_option("logits", "activation", "layer")
    model_layers += [layers.Dense(class_count, "softmax" if output_type == "activation" else None)]
    model_layers += [layers.Softmax()] * (output_type == "layer")
    x = inputs = keras.Input(shape)
    for layer in model_layers:
        x = layer(x)
    model = keras.Model(inputs, x) if seed % 2 else keras.Sequential([keras.Input(shape), *model_layers])
    for weight in model.weights:
        weight.assign(rng.uniform(0.1 if "variance" in weight.name else -0.6, 0.6, weight.shape))
    return model, side, output_type != "logits"


def run_in_javascript(run_javascript, pad, images):
    runs = run_javascript(
        "runForwardPass", serializedNetwork=pad.network, images=images.reshape(len(images), -1).tolist()
    )
    return [run["outputs"][-1] for run in runs], [run["probabilities"] for run in runs]


@pytest.mark.parametrize("seed", range(24))
def test_random_model_matches_keras(run_javascript, seed):
    model, side, ends_in_softmax = build_random_model(seed)
    images = np.random.default_rng(seed).integers(0, 256, (3, side, side), np.uint8)
    has_rescaling = any(isinstance(layer, layers.Rescaling) for layer in model.layers)
    inputs = np.float32(images / (1 if has_rescaling else 255)).reshape(-1, *model.input_shape[1:])
    expected_outputs = np.array(model(inputs, training=False))
    white = None if has_rescaling else 1
    np.testing.assert_allclose(predict(model, images, white=white), expected_outputs, atol=1e-4)
    outputs, probabilities = run_in_javascript(
        run_javascript, DigitPad(model, dark_ink=False, white=white), images
    )
    np.testing.assert_allclose(outputs, expected_outputs, atol=1e-3, rtol=1e-3)
    np.testing.assert_allclose(
        probabilities, expected_outputs if ends_in_softmax else softmax(expected_outputs, 1), atol=1e-3
    )


def test_dark_ink_model_gets_inverted_drawing(run_javascript):
    cnn, images = CNN(side=10), load_mnist().test.images[:2, 9:19, 9:19]
    outputs, _ = run_in_javascript(run_javascript, DigitPad(cnn, dark_ink=True), images)
    np.testing.assert_allclose(outputs, predict(cnn, 255 - images), atol=1e-3)


def test_classic_cnn_matches_python(run_javascript):
    cnn, images = CNN(side=10, kernel=6), load_mnist().test.images[:2, 9:19, 9:19]
    outputs, _ = run_in_javascript(run_javascript, DigitPad(cnn), images)
    np.testing.assert_allclose(outputs, predict(cnn, images), atol=1e-3)


def build_sequential(*first_layers, shape=(8, 8, 1), last_layer=None):
    return keras.Sequential(
        [keras.Input(shape), *first_layers, layers.Flatten(), last_layer or layers.Dense(3)]
    )


def build_functional(connect):
    inputs = keras.Input((8, 8, 1))
    return keras.Model(inputs, layers.Dense(3)(layers.Flatten()(connect(inputs))))


def apply_layer_twice(x):
    shared = layers.Conv2D(1, 3, name="again")
    return shared(shared(x))


class CustomDense(layers.Dense):
    pass


class CustomModel(keras.Model):
    pass


UNSUPPORTED_MODELS = {
    "LayerNormalization layer 'mine'": lambda: build_sequential(layers.LayerNormalization(name="mine")),
    "CustomDense layer": lambda: build_sequential(last_layer=CustomDense(3)),
    "Dropout layer 'own'": lambda: build_sequential(type("Dropout", (layers.ReLU,), {})(name="own")),
    "dilation_rate": lambda: build_sequential(layers.Conv2D(2, 3, dilation_rate=2)),
    "kernel_size": lambda: build_sequential(layers.Conv2D(2, (3, 2))),
    "activation='gelu'": lambda: build_sequential(layers.Conv2D(2, 3, activation="gelu")),
    "max_value": lambda: build_sequential(layers.ReLU(6)),
    "put a Flatten before it": lambda: build_sequential(layers.Dense(4), shape=(8, 8)),
    "branches at the Add layer": lambda: build_functional(
        lambda x: layers.Add()([x, layers.Conv2D(1, 1)(x)])
    ),
    "branches at the Conv2D layer 'again'": lambda: build_functional(apply_layer_twice),
    "TrueDivide": lambda: build_functional(lambda x: x / 255),
    "always in training": lambda: build_functional(lambda x: layers.Dropout(0.5)(x, training=True)),
    "layers of a CustomModel": CustomModel,
    "square grey image": lambda: build_sequential(shape=(8, 8, 3)),
    "start it with keras.Input": lambda: keras.Sequential([layers.Flatten(), layers.Dense(3)]),
    "one unit for each class": lambda: build_sequential(last_layer=layers.Dense(1, "sigmoid")),
    "ends in a sigmoid": lambda: build_sequential(last_layer=layers.Dense(3, "sigmoid")),
    "NaN": lambda: build_sequential(
        last_layer=layers.Dense(3, bias_initializer=keras.initializers.Constant(np.nan))
    ),
    "parameters at most": lambda: build_sequential(
        last_layer=layers.Dense(80_000, kernel_initializer="zeros")
    ),
}


@pytest.mark.parametrize("cause", UNSUPPORTED_MODELS)
def test_unsupported_model_is_rejected_by_name(cause):
    with pytest.raises(ValueError, match=cause):
        DigitPad(UNSUPPORTED_MODELS[cause]())


def test_class_name_count_must_match_outputs():
    with pytest.raises(ValueError, match="3 classes, but 2 class names"):
        DigitPad(build_sequential(), ["a", "b"])


def test_site_does_not_replace_user_model_with_shipped_model(monkeypatch):
    outputs = []
    monkeypatch.setattr("helpers.widgets.live.display", lambda data, raw: outputs.append(data))
    DigitPad(build_sequential(), dark_ink=False, white=1)._ipython_display_()
    assert "data-widget" not in outputs[1]["text/html"]


def test_shared_page_works_on_phone_and_escapes_class_names(open_page, tmp_path, monkeypatch, capsys):
    names = [f"class {number}" for number in range(25)] + ["</script><img src=x onerror=alert(1)> 가 $title"]
    model = build_sequential(shape=(40, 40, 1), last_layer=layers.Dense(26, kernel_initializer="zeros"))
    model.layers[-1].bias.assign(np.arange(26.0))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    model.save(path := tmp_path / "R&D 1.keras")
    (tmp_path / "R&D 1.html").write_text("mine")
    assert export_model_page(path, ",".join(names), "light", 1) == 0
    assert capsys.readouterr().out == "R&D 1-2.html\n"
    assert (tmp_path / "R&D 1.html").read_text() == "mine"

    page = open_page(tmp_path / "R&D 1-2.html", PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    expect(page.locator("h1")).to_have_text("R&D 1")
    expect(page.locator(".predicted-class")).to_have_text("–")
    draw_with_touch(page, get_viewport_strokes(page, 7, "large"))
    expect(page.locator(".predicted-class")).to_have_text(names[-1])
    expect(page.locator("li .class-name")).to_have_text(names[:-11:-1])
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
