"""A model gets the scaling and ink that it was trained on, or the call is refused."""

import json
import zipfile
from contextlib import suppress
from functools import cache
from itertools import product

from helpers.data import Split, load_mnist, scale
from helpers.models import CNN, compact_cnn, load_pretrained
from helpers.pixel_format import PixelFormat, detect_dark_ink, read_record
from helpers.scoring import accuracy, predict
from helpers.training import make_step, train
from helpers.widgets import DigitPad

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

MNIST = load_mnist()
TRAIN = Split(MNIST.train.images[:2000], MNIST.train.labels[:2000])
IMAGES, LABELS = VALIDATION = Split(MNIST.validation.images[200:500], MNIST.validation.labels[200:500])
UNSCALED = IMAGES[..., np.newaxis].astype("float32")
SCALINGS = {
    "0 to 1": lambda pixels: pixels / 255,
    "0 to 255": lambda pixels: pixels,
    "-1 to 1": lambda pixels: pixels / 127.5 - 1,
    "-0.5 to 0.5": lambda pixels: pixels / 255 - 0.5,
    "standardized": lambda pixels: (pixels / 255 - 0.1307) / 0.3081,
}
NETWORKS = {
    "linear": list,
    "relu": lambda: [layers.Flatten(), layers.Dense(32, "relu")],
    "sigmoid": lambda: [layers.Flatten(), layers.Dense(32, "sigmoid")],
    "cnn": lambda: [layers.Conv2D(8, 5, 3, activation="relu")],
    "batch norm": lambda: [layers.Conv2D(4, 5, 3), layers.BatchNormalization(momentum=0.8), layers.ReLU()],
}


def build_model(*first_layers, class_count=10):
    keras.utils.set_random_seed(0)
    return keras.Sequential(
        [keras.Input((28, 28, 1)), *first_layers, layers.Flatten(), layers.Dense(class_count)]
    )


def wrap_model(model, *first_layers):
    return keras.Sequential([keras.Input((28, 28, 1)), *first_layers, model])


def fit_model(model, preprocess, split=TRAIN):
    """Train with Keras. Each call starts the optimizer anew, and reuses the traced step."""
    if not model.compiled:
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(keras.optimizers.Adam(), loss, steps_per_execution=60, jit_compile=False)
    for variable in model.optimizer.variables:
        variable.assign(tf.zeros_like(variable))
    model.optimizer.learning_rate = 0.005
    examples = preprocess(split.images[..., np.newaxis].astype("float32")), split.labels
    dataset = tf.data.Dataset.from_tensor_slices(examples).repeat().batch(32)
    model.fit(dataset, steps_per_epoch=120, shuffle=False, verbose=0)
    return model


def train_model(model, split=TRAIN, **options):
    train(model, keras.optimizers.Adam(0.005), split, steps=60, batch_size=32, **options)
    return model


def compute_accuracy(model, inputs, labels=LABELS):
    return np.mean(np.argmax(model(inputs, training=False), axis=1) == labels)


def get_pad_levels(model, **options):
    network = DigitPad(model, **options).network
    return network["backgroundValue"], network["inkValue"]


@pytest.mark.parametrize("network", NETWORKS)
def test_result_is_right_or_refused_for_every_scaling_and_ink(network):
    model = build_model(*NETWORKS[network]())
    initial_weights = model.get_weights()
    trained_count = 0
    for scaling, is_dark in product(SCALINGS, [False, True]):

        def preprocess(pixels, scaling=scaling, is_dark=is_dark):
            return SCALINGS[scaling](255 - pixels if is_dark else pixels)

        model.set_weights(initial_weights)
        expected_logits = np.asarray(fit_model(model, preprocess)(preprocess(UNSCALED)))
        expected_accuracy = np.mean(expected_logits.argmax(axis=1) == LABELS)
        if expected_accuracy < 0.7:  # the units died or saturated, so the model is poor at every scaling
            continue
        trained_count += 1
        # The images are in the model's own ink, or else in light ink.
        for images in [255 - IMAGES, IMAGES] if is_dark else [IMAGES]:
            is_default = scaling == "0 to 1" and is_dark != (images is IMAGES)
            with suppress(*[] if is_default else [ValueError]):
                assert accuracy(model, (images, LABELS)) == expected_accuracy, (scaling, is_dark)
            with suppress(*[] if is_default else [ValueError]):
                np.testing.assert_allclose(
                    predict(model, images), expected_logits, atol=0.01, err_msg=scaling
                )
        with suppress(*[] if (scaling, is_dark) == ("0 to 1", False) else [ValueError]):
            assert get_pad_levels(model) == (preprocess(0), preprocess(255)), (scaling, is_dark)
    assert trained_count >= 6


@cache
def fit_centred_model():
    return fit_model(build_model(), SCALINGS["-1 to 1"])


def test_wrapper_in_refusal_settles_it():
    model = fit_centred_model()
    with pytest.raises(ValueError, match=r"on pixels from 0 to 1, but .*white=1 or white=255") as error:
        accuracy(model, VALIDATION)
    wrapper = eval(str(error.value).split("as in ")[1])
    assert accuracy(wrapper, VALIDATION) == compute_accuracy(model, UNSCALED / 127.5 - 1) > 0.8
    assert get_pad_levels(wrapper) == (0, 255)


def test_training_refuses_other_scaling_before_any_update():
    model = fit_centred_model()
    kernel = model.get_weights()[0]
    with pytest.raises(ValueError, match="on pixels from 0 to 1, but"):
        train_model(model)
    with pytest.raises(ValueError, match="on pixels from 0 to 1, but"):
        make_step(model, keras.optimizers.SGD())(scale(IMAGES[:64]), LABELS[:64])
    np.testing.assert_array_equal(model.get_weights()[0], kernel)


def test_declared_format_wins():
    model = fit_centred_model()
    assert accuracy(model, VALIDATION, white=1) == compute_accuracy(model, UNSCALED / 255)
    assert get_pad_levels(load_pretrained(), white=255, dark_ink=True) == (255, 0)


@pytest.mark.parametrize("white", [0, 2, 16, -1, 254.9, "255", True])
def test_white_other_than_1_or_255_is_refused(white):
    model = build_model()
    for call in (
        lambda: predict(model, IMAGES, white=white),
        lambda: accuracy(model, VALIDATION, white=white),
        lambda: train_model(model, white=white),
        lambda: make_step(model, keras.optimizers.SGD(), white=white),
        lambda: DigitPad(model, white=white),
    ):
        with pytest.raises(ValueError, match="white must be 1 or 255, got"):
            call()


def test_model_of_other_classes_needs_labels_or_declaration():
    model = fit_model(build_model(class_count=2), SCALINGS["0 to 1"], Split(TRAIN.images, TRAIN.labels % 2))
    assert accuracy(model, (IMAGES, LABELS % 2)) > 0.8
    with pytest.raises(ValueError, match=r"no labels apply; pass white=1 or white=255"):
        predict(model, IMAGES)
    with pytest.raises(ValueError, match="pass dark_ink=False or dark_ink=True"):
        DigitPad(model, white=1)
    with pytest.raises(ValueError, match="pass white=1 or white=255"):
        DigitPad(model, dark_ink=False)

    wrapper = wrap_model(model, layers.Rescaling(1 / 255))
    np.testing.assert_allclose(predict(wrapper, IMAGES), predict(model, IMAGES, white=1), atol=1e-4)
    with pytest.raises(ValueError, match="light or dark ink"):
        DigitPad(wrapper)
    assert get_pad_levels(wrapper, dark_ink=False) == (0, 255)


FIRST_LAYERS = {
    "none": (1, list),
    "Rescaling up": (1, lambda: [layers.Rescaling(2, -1)]),
    "Rescaling down": (255, lambda: [layers.Rescaling(1 / 255)]),
    "augmentation block": (
        255,
        lambda: [keras.Sequential([layers.RandomZoom(0.05)]), layers.Rescaling(1 / 127.5, -1)],
    ),
    "RandomBrightness": (255, lambda: [layers.RandomBrightness(0.05)]),
    "RandomBrightness for 0 to 1": (1, lambda: [layers.RandomBrightness(0.05, value_range=(0, 1))]),
    "Normalization": (255, lambda: [layers.Normalization(mean=33.0, variance=78.0**2)]),
}


@pytest.mark.parametrize("case", FIRST_LAYERS)
def test_train_gives_new_model_the_pixels_that_its_first_layers_imply(case):
    white, build_layers = FIRST_LAYERS[case]
    model = train_model(build_model(*build_layers()))
    assert read_record(model) == PixelFormat(white, dark_ink=False)
    assert accuracy(model, VALIDATION) == compute_accuracy(model, UNSCALED * white / 255) > 0.7


def test_train_refuses_new_model_that_may_rescale_in_code():
    inputs = keras.Input((28, 28, 1))
    for model in (
        keras.Model(inputs, build_model()(inputs / 255)),
        build_model(layers.Lambda(lambda x: x / 255)),
    ):
        with pytest.raises(ValueError, match="pass white=1 or white=255"):
            train_model(model)
    assert accuracy(train_model(model, white=255), VALIDATION) > 0.7


@pytest.mark.parametrize("seed", range(4))
def test_untrained_model_passes_even_if_it_separates_the_classes(seed):
    labels = np.arange(len(IMAGES)) % 2
    images = np.where(labels[:, None, None], IMAGES, 255 - IMAGES)
    model = build_model(class_count=2)
    model.layers[-1].kernel.assign(np.random.default_rng(seed).normal(0, 0.05, (784, 2)))
    assert accuracy(model, (images, labels)) == compute_accuracy(model, scale(images), labels)


@pytest.mark.parametrize(("white", "is_dark"), [(1, False), (1, True), (255, True)])
def test_record_survives_saving_in_plain_keras(tmp_path, white, is_dark):
    images = 255 - TRAIN.images if is_dark else TRAIN.images
    model = build_model(class_count=2)
    make_step(model, keras.optimizers.SGD(), white=white)(scale(images), TRAIN.labels % 2)
    model.save(tmp_path / "model.keras")
    with zipfile.ZipFile(tmp_path / "model.keras") as archive:
        assert "helpers" not in json.dumps(json.loads(archive.read("config.json")))

    loaded = keras.saving.load_model(tmp_path / "model.keras", safe_mode=True)
    assert get_pad_levels(loaded) == ((white, 0) if is_dark else (0, white))
    np.testing.assert_allclose(predict(loaded, IMAGES), model(UNSCALED * white / 255), rtol=1e-3, atol=1e-3)


def test_record_survives_to_keras_and_is_not_in_checkpoints(tmp_path):
    model, restored = CNN(side=7, classes=2), CNN(side=7, classes=2)
    images = 255 - IMAGES[:, ::4, ::4]
    make_step(model, keras.optimizers.SGD())(scale(images), LABELS % 2)
    assert read_record(model.to_keras()) == PixelFormat(1, dark_ink=True)

    prefix = tf.train.Checkpoint(model=model).write(str(tmp_path / "cnn"))
    assert len(tf.train.list_variables(prefix)) == 9  # the eight variables and the object graph
    tf.train.Checkpoint(model=restored).read(prefix).assert_consumed()
    np.testing.assert_allclose(predict(restored, images), predict(model, images))
    with pytest.raises(ValueError, match="light or dark ink"):
        DigitPad(restored)


def test_record_holds_only_through_rescaling_that_matches_it():
    shipped = load_pretrained()
    assert read_record(wrap_model(shipped, layers.Rescaling(1 / 255))) == PixelFormat(255, dark_ink=False)
    assert read_record(wrap_model(shipped, layers.RandomZoom(0.1))) == PixelFormat(1, dark_ink=False)
    for layer in layers.Rescaling(-1 / 255, 1), layers.Rescaling(1 / 16), layers.Activation("tanh"):
        assert read_record(wrap_model(shipped, layer)) is None
    assert read_record(keras.models.clone_model(shipped)) is None
    assert read_record(keras.Sequential([keras.Input((28, 28, 1)), shipped, layers.Dense(3)])) is None


@pytest.mark.parametrize("preprocess", [SCALINGS["-1 to 1"], lambda pixels: 1 - pixels / 255])
def test_record_is_void_after_keras_refits_the_model(preprocess):
    model = fit_model(train_model(build_model()), preprocess)
    for call in lambda: accuracy(model, VALIDATION), lambda: predict(model, IMAGES), lambda: DigitPad(model):
        with pytest.raises(ValueError, match="on pixels from 0 to 1, but"):
            call()


def test_new_book_network_needs_no_declaration():
    model = compact_cnn(2, classes=3)
    np.testing.assert_allclose(predict(model, IMAGES), model(UNSCALED / 255), atol=1e-5)


@pytest.mark.parametrize("images", [UNSCALED, UNSCALED / 127.5 - 1, UNSCALED / 255 - 0.5])
def test_step_refuses_batch_on_another_scale_unless_declared(images):
    model = build_model()
    with pytest.raises(ValueError, match="images must be from 0 to 1"):
        make_step(model, keras.optimizers.SGD())(images, LABELS)
    make_step(model, keras.optimizers.SGD(), white=1)(images, LABELS)
    assert read_record(model) is None


def test_step_inside_tf_function_needs_white():
    batch = scale(IMAGES), LABELS
    with pytest.raises(ValueError, match="needs white=1 or white=255"):
        tf.function(make_step(build_model(), keras.optimizers.SGD()), autograph=False)(*batch)
    train_step = make_step(build_model(), keras.optimizers.SGD(), white=1)
    loss = tf.function(train_step, autograph=False)(*batch)
    assert float(loss) == pytest.approx(np.log(10), rel=0.1)


@pytest.mark.parametrize("maximum", [1, 11, 16])
def test_dim_pixels_are_refused_unless_declared(maximum):
    model = build_model()
    dim_split = Split(np.round(IMAGES / 255 * maximum).astype(int), LABELS)
    for call in (
        lambda: accuracy(model, dim_split),
        lambda: train_model(model, dim_split),
        lambda: make_step(model, keras.optimizers.SGD())(scale(dim_split.images), LABELS),
    ):
        with pytest.raises(ValueError, match=rf"is {maximum}; pass images / images.max\(\) \* 255"):
            call()
    assert accuracy(model, dim_split, white=1) == compute_accuracy(model, scale(dim_split.images))


def test_detect_dark_ink_on_square_flat_and_blank_images():
    for images in IMAGES, IMAGES[:1], IMAGES.reshape(-1, 784), IMAGES // 2 + 60:
        assert (detect_dark_ink(images), detect_dark_ink(255 - images)) == (False, True)
    framed = np.pad(np.full((5, 26, 26), 255), [(0, 0), (1, 1), (1, 1)])
    assert detect_dark_ink(framed) is None
