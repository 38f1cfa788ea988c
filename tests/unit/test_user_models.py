"""A user's model and arrays give the right result, or one error that names the remedy."""

from helpers.data import Split, batches, load_mnist, scale
from helpers.models import CNN, compact_cnn
from helpers.scoring import accuracy, predict
from helpers.training import ProgressBar, distort, make_step, recipes, train, train_recipe
from helpers.widgets import DigitPad

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

IMAGES, LABELS = (part[:200] for part in load_mnist().validation)
SAMPLE = Split(IMAGES, LABELS)


def build_dense(units=10, activation=None, **options):
    return layers.Dense(units, activation, kernel_initializer="zeros", **options)


def build_model(*model_layers, shape=(28, 28, 1)):
    return keras.Sequential([keras.Input(shape), *model_layers])


def train_and_evaluate(model, split=SAMPLE):
    losses = train(model, keras.optimizers.SGD(0.5), split, steps=6, batch_size=50).losses
    return losses, accuracy(model, split)


@pytest.fixture(scope="module")
def expected_result():
    losses, score = train_and_evaluate(build_model(layers.Flatten(), build_dense()))
    assert score > 0.6
    return pytest.approx(losses, rel=1e-3), score


class SubclassedModel(keras.Model):
    def __init__(self):
        super().__init__()
        self.flatten, self.dense = layers.Flatten(), build_dense()

    def call(self, images):
        return self.dense(self.flatten(images))


class GraphSoftmaxModule(tf.Module):
    def __init__(self):
        self.W, self.b = tf.Variable(tf.zeros([784, 10])), tf.Variable(tf.zeros(10))

    @tf.function
    def __call__(self, images, training=False):
        exponentials = tf.exp(tf.reshape(images, [-1, 784]) @ self.W + self.b)
        return exponentials / tf.reduce_sum(exponentials, 1, keepdims=True)


class UntrackedLayerModule(tf.Module):
    def __init__(self):
        self.b, self.model_layers = tf.Variable(tf.zeros(10)), [build_dense()]

    def __call__(self, images, training=False):
        return self.model_layers[0](tf.reshape(images, [-1, 784])) + self.b


SOFTMAX_REGRESSIONS = {
    "no Input": lambda: keras.Sequential([layers.Flatten(), build_dense()]),
    "subclassed": SubclassedModel,
    "a softmax activation": lambda: build_model(layers.Flatten(), build_dense(10, "softmax")),
    "a Softmax layer": lambda: build_model(layers.Flatten(), build_dense(), layers.Softmax()),
    "an explicit softmax": GraphSoftmaxModule,
    "Rescaling": lambda: build_model(layers.Rescaling(1 / 255), layers.Flatten(), build_dense()),
    "Rescaling after Flatten": lambda: build_model(
        layers.Flatten(), layers.Rescaling(1 / 255), build_dense()
    ),
    "flat input": lambda: build_model(build_dense(), shape=(784,)),
    "no channel axis": lambda: build_model(layers.Flatten(), build_dense(), shape=(28, 28)),
}


@pytest.mark.parametrize("case", SOFTMAX_REGRESSIONS)
def test_equivalent_models_give_same_losses_and_accuracy(expected_result, case):
    assert train_and_evaluate(SOFTMAX_REGRESSIONS[case]()) == expected_result


SPLITS = {
    "a plain pair": (IMAGES, LABELS),
    "labels in a column": (IMAGES, LABELS[:, None]),
    "one-hot labels": (IMAGES, np.eye(10)[LABELS]),
    "lists": [IMAGES.tolist(), LABELS.tolist()],
    "floats up to 255": (IMAGES.astype(float), LABELS.astype(float)),
    "a channel axis": (IMAGES[..., None], LABELS),
}


@pytest.mark.parametrize("case", SPLITS)
def test_equivalent_splits_give_same_losses_and_accuracy(expected_result, case):
    assert train_and_evaluate(build_model(layers.Flatten(), build_dense()), SPLITS[case]) == expected_result


INVALID_SPLITS = {
    "already scaled": (IMAGES / 255, LABELS),
    "float32 from 0 to 1": (scale(IMAGES), LABELS),
    "from -1 to 1": (IMAGES / 127.5 - 1, LABELS),
    "must be grey": (np.stack([IMAGES] * 3, -1), LABELS),
    "1 or 3 channels": (np.stack([IMAGES] * 4, -1), LABELS),
    "a tf.data.Dataset": tf.data.Dataset.from_tensor_slices((IMAGES, LABELS)),
    "not text": (IMAGES, LABELS.astype(str)),
    "200 images but 150 labels": (IMAGES, LABELS[:150]),
    "150 images but 200 labels": (IMAGES[:150], LABELS),
    "no labels": (IMAGES, None),
    "non-negative integers": (IMAGES, LABELS - 0.5),
    "one one-hot row": (IMAGES, np.full((200, 10), 0.1)),
    "give its last layer 11 units": (IMAGES, LABELS + 1),
    "the model takes shape": (IMAGES[:, :20, :20], LABELS),
    "split must be a pair": (SAMPLE, SAMPLE, SAMPLE),
}


@pytest.mark.parametrize("cause", INVALID_SPLITS)
def test_invalid_split_is_rejected_before_any_step(cause):
    model, invalid_split = build_model(layers.Flatten(), build_dense()), INVALID_SPLITS[cause]
    for call in (
        lambda: accuracy(model, invalid_split),
        lambda: train_and_evaluate(model, invalid_split),
        lambda: train(model, keras.optimizers.SGD(), SAMPLE, steps=1, batch_size=5, validation=invalid_split),
    ):
        with pytest.raises(ValueError, match=cause):
            call()
    assert not model.get_weights()[0].any()


def test_batch_shape_is_not_mistaken_for_one_image():
    assert predict(lambda rows: rows[:, :2, 0], np.full((63, 64), 200), white=1).shape == (63, 2)


def test_transposed_images_are_not_reshaped_to_fit():
    model = build_model(layers.Flatten(), build_dense(), shape=(20, 40, 1))
    images = np.zeros((5, 40, 20), np.uint8)
    with pytest.raises(
        ValueError, match=r"takes shape \(None, 20, 40, 1\), but the images have shape \(5, 40, 20\)"
    ):
        predict(model, images)
    with pytest.raises(ValueError, match="the model takes shape"):
        make_step(model, keras.optimizers.SGD())(scale(images), LABELS[:5])
    for fitting_images in images.swapaxes(1, 2), images.reshape(5, -1):
        assert predict(model, fitting_images, white=1).shape == (5, 10)


@pytest.mark.parametrize("image", [IMAGES[0], IMAGES[0, ..., None]], ids=["28x28", "28x28x1"])
@pytest.mark.parametrize(
    "create_model",
    [
        CNN,
        SubclassedModel,
        SOFTMAX_REGRESSIONS["flat input"],
        lambda: build_model(layers.Conv2D(10, 1), layers.GlobalAveragePooling2D(), shape=(None, None, 1)),
    ],
)
def test_predict_rejects_image_without_batch_axis(create_model, image):
    with pytest.raises(ValueError, match="has no batch axis"):
        predict(create_model(), image)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: distort(IMAGES / 255, 0.1), "a channel axis"),
        (lambda: train(CNN(), "adam", SAMPLE, steps=1, batch_size=5), r"such as keras\.optimizers\.Adam\(\)"),
        (lambda: predict(CNN(), tf.data.Dataset.from_tensors(IMAGES)), "a tf.data.Dataset"),
        (lambda: predict(CNN(channels=3), IMAGES), "colour=True"),
        (lambda: DigitPad(CNN(channels=3)), "only with a square grey image"),
    ],
)
def test_invalid_argument_error_names_the_remedy(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_train_reports_divergence_once_and_keeps_full_history(capsys):
    model = build_model(layers.Flatten(), layers.Dense(20), layers.Dense(10))
    history = train(model, keras.optimizers.SGD(1e20), SAMPLE, steps=20, batch_size=50, validation=SAMPLE)
    assert (len(history.losses), list(history.validation)) == (20, [20])
    (line,) = capsys.readouterr().err.splitlines()
    assert f"at step {1 + np.isfinite(history.losses).argmin()}, so training has diverged" in line


def generate_tinted_images(image_count):
    """Return noisy colour images whose class shows only in which channel is brightest."""
    labels = np.arange(image_count) % 3
    noise = np.random.default_rng(image_count).integers(0, 180, (image_count, 12, 12, 3))
    return Split((noise + 60 * np.eye(3, dtype=int)[labels, None, None]).astype(np.uint8), labels)


def test_colour_images_work_in_every_helper():
    split, test_split = generate_tinted_images(300), generate_tinted_images(60)
    assert scale(test_split.images).shape == distort(scale(test_split.images), 0.1).shape == (60, 12, 12, 3)
    np.testing.assert_array_equal(
        next(batches((test_split.images[:1], [0]), 1))[0], scale(test_split.images[:1])
    )
    keras.utils.set_random_seed(0)
    cnn = CNN(side=12, classes=3, channels=3)
    train(cnn, keras.optimizers.Adam(), split, steps=40, batch_size=30)
    for model in cnn, cnn.to_keras(), train_recipe("quick", split=split):
        assert accuracy(model, test_split) > 0.95


@pytest.mark.parametrize("background", [(1.0,), (0.0,), (0.2, 0.5, 0.9)])
def test_distort_fills_corners_with_background(background):
    images = np.full((20, 16, 16, len(background)), background, "float32")
    np.testing.assert_allclose(distort(images, 0.3), images, atol=1e-5)


def test_scale_and_batches_reject_scaled_images():
    for call in lambda: scale(scale(IMAGES)), lambda: batches((IMAGES / 255, LABELS), 5):
        with pytest.raises(ValueError, match="already scaled"):
            call()


@pytest.mark.parametrize(
    ("create_model", "cause"),
    [
        (lambda: build_model(layers.Flatten(), build_dense(1, "sigmoid")), "two for binary classification"),
        (lambda: build_model(layers.Flatten(), build_dense(2, "sigmoid")), "ends in a sigmoid"),
        (lambda: build_model(layers.Conv2D(2, 3)), "end it in a Dense layer"),
        (lambda: build_model(layers.Flatten(), build_dense(trainable=False)), "unfreeze"),
        (UntrackedLayerModule, r"derive it from keras\.Model"),
    ],
)
def test_train_rejects_model_that_cannot_classify(create_model, cause):
    with pytest.raises(ValueError, match=cause):
        train_and_evaluate(create_model(), (IMAGES, LABELS % 2))


def test_accuracy_rejects_single_output():
    with pytest.raises(ValueError, match="one unit for each class"):
        accuracy(build_model(layers.Flatten(), build_dense(1, "sigmoid")), (IMAGES, LABELS % 2))


def test_train_applies_regularizers_as_fit_does():
    regularizers = {"kernel_regularizer": keras.regularizers.L2(0.3), "bias_regularizer": "l1"}
    actual_model, expected_model = (
        build_model(layers.Flatten(), build_dense(**regularizers)) for _ in range(2)
    )
    train_and_evaluate(actual_model)
    expected_model.compile(
        keras.optimizers.SGD(0.5), keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    )
    expected_model.fit(batches(SAMPLE, 50), steps_per_epoch=6, shuffle=False, verbose=0)
    np.testing.assert_allclose(actual_model.get_weights()[0], expected_model.get_weights()[0], atol=1e-5)


def test_step_gives_rescaling_model_same_input_scaled_or_not():
    losses = []
    for images in scale(IMAGES), IMAGES[..., None]:
        step = make_step(SOFTMAX_REGRESSIONS["Rescaling"](), keras.optimizers.SGD(0.5))
        losses.append([float(step(images, LABELS)) for _ in range(2)])
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)


@pytest.mark.parametrize(("height", "width"), [(56, 56), (9, 9), (20, 60)])
def test_distort_preserves_shape_and_centre(height, width):
    dots = np.zeros((300, height, width, 1), "float32")
    dots[:, height // 2 - 1 : 1 - height // 2, width // 2 - 1 : 1 - width // 2] = 1
    tf.random.set_seed(0)
    np.testing.assert_allclose(distort(dots, 0.0), dots, atol=1e-5)
    distorted = distort(dots, 0.1).numpy()
    for axes, side in ((2, 3), height), ((1, 3), width):
        ink = distorted.sum(axis=axes)
        offsets = (ink @ np.arange(side) / ink.sum(axis=1)) / ((side - 1) / 2) - 1
        assert abs(offsets.mean()) < 0.015 and 0.08 < np.abs(offsets).max() < 0.15


@pytest.mark.parametrize("side", [2, 8, 27, 28, 55, 56, 130])
def test_compact_cnn_fits_any_size_with_bounded_parameters(side):
    model = compact_cnn(8, deep=True, side=side, classes=26)
    assert (model.input_shape, model.output_shape) == ((None, side, side, 1), (None, 26))
    assert model.count_params() < 500_000


def test_train_recipe_learns_custom_classes_and_size():
    images, labels = (part[:3000] for part in load_mnist().train)
    images, labels = images[labels < 3, ::2, ::2], labels[labels < 3]
    model = train_recipe("quick", 0, split=(images[200:], labels[200:]))
    assert predict(model, images[:1]).shape == (1, 3)
    assert accuracy(model, (images[:200], labels[:200])) > 0.95


@pytest.mark.parametrize(
    ("image_count", "steps"), [(20, 200), (15_000, 500), (60_000, 1000), (240_000, 2000)]
)
def test_train_recipe_step_count_scales_with_image_count(monkeypatch, image_count, steps):
    monkeypatch.setattr(recipes, "follow_recipe", lambda recipe, *_, adapt: recipe.steps)
    monkeypatch.setitem(recipes.RECIPES, "quick", recipes.RECIPES["quick"]._replace(steps=1000))
    assert (
        train_recipe("quick", split=(np.zeros((image_count, 2, 2), np.uint8), np.arange(image_count) % 2))
        == steps
    )


def test_to_keras_gives_same_logits():
    cnn = CNN(bias_start=tf.random.normal, kernel=4, side=10, classes=3)
    images = IMAGES[:5, 9:19, 9:19]
    np.testing.assert_allclose(predict(cnn.to_keras(), images), predict(cnn, images), atol=1e-3)


@pytest.mark.parametrize(("is_length_known", "tick_count"), [(True, 6), (False, 2)])
def test_progress_bar_counts_steps_or_else_epochs(monkeypatch, is_length_known, tick_count):
    bars = []

    def record_progress(items):
        bars.append({"length": len(items), "done": 0})
        for item in items:
            yield item
            bars[-1]["done"] += 1

    monkeypatch.setattr("helpers.training.loop.progress", record_progress)
    model = build_model(layers.Flatten(), build_dense())
    model.compile("sgd", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    dataset = tf.data.Dataset.from_tensor_slices((scale(IMAGES), LABELS)).batch(70)
    dataset = dataset if is_length_known else dataset.filter(lambda *_: True)
    model.fit(dataset, epochs=2, shuffle=False, verbose=0, callbacks=[ProgressBar()])
    assert bars == [{"length": tick_count, "done": tick_count}]
