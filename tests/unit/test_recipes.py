from collections import Counter
from itertools import islice, product

from helpers.data import Split, batches, load_mnist
from helpers.models import strided_cnn
from helpers.pixel_format import read_record
from helpers.scoring import accuracy, predict
from helpers.training import RECIPES, Recipe, follow_recipe, recipes, train_recipe
from helpers.training.class_priors import compute_class_priors
from helpers.training.distortion import shift_images, vary_stroke_width
from helpers.training.ensemble import merge_ensemble
from helpers.training.sampler import Sampler
from helpers.training.sprint import make_multi_step, orthogonalise
from helpers.widgets import DigitPad

import keras
import numpy as np
import pytest
import tensorflow as tf

SMALL_RECIPE = Recipe(width=8, deep=True, steps=45, batch_size=32, distortion=0.1)


@pytest.fixture(scope="module")
def mnist():
    return load_mnist()


@pytest.fixture(scope="module")
def validation_sample(mnist):
    return Split(mnist.validation.images[:500], mnist.validation.labels[:500])


@pytest.mark.parametrize("shape", [(60, 20), (9, 32)])
def test_orthogonalise_keeps_singular_vectors_and_equalises_singular_values(shape):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    matrix = (left * np.geomspace(1, 0.05, min(shape))) @ right
    singular_values = left.T @ orthogonalise(matrix.astype("float32")).numpy() @ right.T
    np.testing.assert_allclose(singular_values, np.diag(np.diag(singular_values)), atol=1e-3)
    assert np.diag(singular_values).min() > 0.65 and np.diag(singular_values).max() < 1.25


def replace_with_smooth_layer(layer):
    """At a ReLU's kink, or a tie in max pooling, rounding decides the gradient."""
    if isinstance(layer, keras.layers.ReLU):
        return keras.layers.Activation("tanh")
    if isinstance(layer, keras.layers.MaxPooling2D):
        return keras.layers.AveragePooling2D(2)
    return type(layer).from_config(layer.get_config())


@pytest.mark.parametrize("deep", [False, True])
def test_multi_step_matches_reference_loop(mnist, deep):
    keras.utils.set_random_seed(0)
    fused, reference = (
        keras.models.clone_model(strided_cnn(4, deep=deep), clone_function=replace_with_smooth_layer)
        for _ in range(2)
    )
    reference.set_weights(fused.get_weights())
    images, labels = map(np.array, zip(*islice(batches(mnist.validation, 64), 5), strict=True))
    learning_rate_scales = np.array([0.5, 1, 1, 0.6, 0.2], "float32")
    uncertainties = make_multi_step(fused, 64, 0)(255 * images, labels, learning_rate_scales)

    *kernels, _ = (weight for weight in reference.trainable_weights if weight.name == "kernel")
    other_weights = [
        weight for weight in reference.trainable_weights if all(weight is not each for each in kernels)
    ]
    velocities, adam = [np.zeros(kernel.shape, "float32") for kernel in kernels], keras.optimizers.Adam()
    cross_entropy = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=0.1)
    for batch, batch_labels, learning_rate_scale, uncertainty in zip(
        images, labels, learning_rate_scales, uncertainties, strict=True
    ):
        with tf.GradientTape() as tape:
            logits = reference(batch, training=True)
            loss = cross_entropy(np.eye(10)[batch_labels], logits)
        np.testing.assert_allclose(uncertainty, 1 - np.max(tf.nn.softmax(logits), axis=1), atol=1e-3)
        muon_gradients, adam_gradients = tape.gradient(loss, [kernels, other_weights])
        for kernel, velocity, gradient in zip(kernels, velocities, muon_gradients, strict=True):
            velocity[:] = 0.8 * velocity + gradient
            direction = orthogonalise(np.reshape(gradient + 0.8 * velocity, (-1, kernel.shape[-1])))
            kernel.assign_sub(
                0.1 * learning_rate_scale * (np.reshape(direction, kernel.shape) + 0.015 * kernel.numpy())
            )
        adam.learning_rate = 0.005 * learning_rate_scale
        adam.apply(adam_gradients, other_weights)
    for actual, expected in zip(fused.weights, reference.weights, strict=True):
        # The fused operation's running variance divides by one less than the batch.
        np.testing.assert_allclose(
            actual, expected, atol=5e-5, rtol=0.02 * (actual.name == "moving_variance")
        )


def test_sampler_yields_every_image_first_and_then_favours_uncertain_ones():
    sampler = Sampler(300, np.random.default_rng(0))
    assert sorted(sampler.take(300)) == list(range(300))
    sampler.uncertainties[:] = np.repeat([0.09, 0.2, 0.6], 100)
    counts = Counter(sampler.take(16_000) // 100)
    np.testing.assert_allclose([counts[group] for group in range(3)], [1000, 5000, 10_000], rtol=0.1)


def test_vary_stroke_width_changes_only_grey_pixels():
    tf.random.set_seed(0)
    varied = vary_stroke_width(np.tile(np.float32([0, 0.5, 1]).reshape(1, 1, 3, 1), (200, 1, 1, 1)), 1.0)[
        :, 0, :, 0
    ]
    np.testing.assert_allclose(np.min(varied, axis=0), [0, 0.25, 1], atol=0.02)
    np.testing.assert_allclose(np.max(varied, axis=0), [0, 0.75, 1], atol=0.02)


@pytest.mark.parametrize(("deep", "side", "count"), [(True, 28, 3), (False, 8, 2), (True, 40, 2)])
def test_merged_ensemble_gives_mean_logits(deep, side, count):
    rng = np.random.default_rng(0)
    members = [strided_cnn(4, deep=deep, side=side, classes=7) for _ in range(count)]
    for member in members:
        member.set_weights([rng.uniform(-0.5 * (w.ndim > 1), 0.5, w.shape) for w in member.get_weights()])
    images = rng.integers(256, size=(5, side, side))
    merged = merge_ensemble(members, strided_cnn(4 * count, deep=deep, side=side, classes=7))
    mean = np.mean([predict(member, images, white=1) for member in members], axis=0)
    assert mean.std(axis=0).min() > 0.003
    np.testing.assert_allclose(predict(merged, images, white=1), mean, atol=1e-4)


def test_follow_recipe_learns_and_is_deterministic(mnist, validation_sample):
    first, second = (follow_recipe(SMALL_RECIPE, mnist.train, seed=1) for _ in range(2))
    assert accuracy(first, validation_sample) > 0.85
    np.testing.assert_allclose(
        predict(first, validation_sample.images), predict(second, validation_sample.images), atol=0.05
    )


def test_recipe_model_can_be_saved_exported_and_used_in_pad(mnist, validation_sample, tmp_path):
    model = follow_recipe(SMALL_RECIPE._replace(members=2), mnist.train, seed=0)
    assert model.layers[0].filters == 2 * SMALL_RECIPE.width and accuracy(model, validation_sample) > 0.85
    model.save(tmp_path / "recipe.keras")
    loaded = keras.saving.load_model(tmp_path / "recipe.keras")
    np.testing.assert_array_equal(
        predict(loaded, validation_sample.images), predict(model, validation_sample.images)
    )
    model.export(tmp_path / "exported", verbose=False)
    exported = tf.saved_model.load(tmp_path / "exported")
    served = predict(exported.serve, validation_sample.images, white=1)
    np.testing.assert_allclose(served, predict(model, validation_sample.images), atol=1e-4)
    assert DigitPad(model).network["imageSize"] == 28


def test_interrupt_returns_partly_trained_model(mnist, validation_sample, monkeypatch, capsys):
    def interrupt_at_step_38(steps):
        assert len(steps) == SMALL_RECIPE.steps
        yield from steps[:38]
        raise KeyboardInterrupt

    monkeypatch.setattr(recipes, "progress", interrupt_at_step_38)
    assert accuracy(follow_recipe(SMALL_RECIPE, mnist.train, seed=1), validation_sample) > 0.8
    assert "Interrupted at step 37 of 45" in capsys.readouterr().err


def test_class_priors_adjust_only_rare_present_classes(mnist):
    labels = np.repeat([0, 1, 3, 4], [1000, 600, 100, 5])
    np.testing.assert_allclose(compute_class_priors(labels), [1, 1, 1, 0.2, 0.01])
    assert (compute_class_priors(mnist.train.labels) == 1).all()


@pytest.mark.parametrize("members", [1, 2])
def test_rare_class_has_high_recall_and_few_false_positives(mnist, members):
    images, labels = mnist.train
    indices = np.concatenate([np.flatnonzero(labels == 4)[:5000], np.flatnonzero(labels == 9)[:25]])
    split = Split(images[indices], labels[indices])
    if members == 1:
        model = train_recipe("quick", split=split)
    else:
        model = follow_recipe(RECIPES["quick"]._replace(width=8, steps=100, members=members), split, seed=0)
    predictions = predict(model, mnist.validation.images).argmax(axis=1)
    assert np.mean(predictions[mnist.validation.labels == 9] == 9) > 0.9
    assert np.mean(predictions[mnist.validation.labels == 4] == 4) > 0.95
    assert set(predictions) == {4, 9}


def generate_brightness_split(count, *, noise_fraction):
    """Return images that are easy to tell apart, with this fraction of their labels flipped."""
    rng = np.random.default_rng(0)
    is_light = rng.integers(2, size=count)
    images = rng.integers(100, size=(count, 8, 8, 3)) + 150 * is_light.reshape(-1, 1, 1, 1)
    labels = np.where(rng.random(count) < noise_fraction, 1 - is_light, is_light)
    return Split(images.astype(np.uint8), labels)


@pytest.fixture
def step_distortions(monkeypatch):
    """Record the distortion of every step that any member runs."""
    distortions = []

    def make_recording_multi_step(model, batch_size, distortion, class_priors):
        multi_step = make_multi_step(model, batch_size, distortion, class_priors)

        def record_multi_step(images, labels, learning_rate_scales):
            distortions.extend([distortion] * len(learning_rate_scales))
            return multi_step(images, labels, learning_rate_scales)

        return record_multi_step

    monkeypatch.setattr("helpers.training.ensemble_member.make_multi_step", make_recording_multi_step)
    return distortions


TINY_RECIPE = Recipe(width=4, deep=False, steps=100, batch_size=32, distortion=0.1)
ADAPTATION_CASES = {
    "hard data adapts": (TINY_RECIPE, 2000, 0.25, True, {0.1: 20, 0: 120}),
    "every member adapts": (TINY_RECIPE._replace(members=2), 2000, 0.25, True, {0.1: 40, 0: 240}),
    "easy data does not": (TINY_RECIPE, 2000, 0, True, {0.1: 100}),
    "a small set does not": (TINY_RECIPE, 300, 0.25, True, {0.1: 100}),
    "a recipe with no distortion does not": (TINY_RECIPE._replace(distortion=0), 2000, 0.25, True, {0: 100}),
    "adapt=False does not": (TINY_RECIPE, 2000, 0.25, False, {0.1: 100}),
}


@pytest.mark.parametrize("case", ADAPTATION_CASES)
def test_only_underfitting_run_drops_distortion_and_is_extended(step_distortions, case):
    recipe, count, noise_fraction, adapt, steps_by_distortion = ADAPTATION_CASES[case]
    options = {"adapt": True} if adapt else {}
    model = follow_recipe(
        recipe, generate_brightness_split(count, noise_fraction=noise_fraction), seed=0, **options
    )
    assert Counter(step_distortions) == steps_by_distortion
    assert read_record(model).white == 1
    assert accuracy(model, generate_brightness_split(200, noise_fraction=0)) > 0.8


def test_extended_run_updates_progress_total_and_handles_interrupt(monkeypatch, capsys):
    bars = []

    def interrupt_at_step_125(steps, label=""):
        bars.append(steps)
        for step in steps:
            yield step
            if step == 125:
                raise KeyboardInterrupt

    monkeypatch.setattr(recipes, "progress", interrupt_at_step_125)
    monkeypatch.setattr(recipes, "MIN_STEPS", TINY_RECIPE.steps)
    monkeypatch.setitem(RECIPES, "good", TINY_RECIPE)
    model = train_recipe("good", split=generate_brightness_split(2000, noise_fraction=0.25))
    assert bars == [range(100), range(20, 140)]
    assert "Interrupted at step 125 of 140" in capsys.readouterr().err
    assert accuracy(model, generate_brightness_split(200, noise_fraction=0)) > 0.8


def test_shift_images_moves_by_at_most_one_pixel():
    images = np.full((200, 5, 7, 1), 255, np.uint8)
    images[:, 2, 3] = 0
    shifted = shift_images(images, np.random.default_rng(0))
    image_indices, rows, columns, _ = np.nonzero(shifted != 255)
    assert list(image_indices) == list(range(200)) and not shifted[image_indices, rows, columns].any()
    assert set(zip(rows, columns, strict=True)) == set(product([1, 2, 3], [2, 3, 4]))


@pytest.mark.parametrize(("channels", "varied"), [(1, True), (3, False)])
def test_stroke_width_is_varied_only_in_grey_images(monkeypatch, channels, varied):
    calls = []
    monkeypatch.setattr(
        "helpers.training.sprint.vary_stroke_width",
        lambda images, max_amount: calls.append(max_amount) or images,
    )
    make_multi_step(strided_cnn(2, side=4, channels=channels), 8, 0.1).get_concrete_function()
    assert bool(calls) == varied


@pytest.mark.parametrize("invalid_label", [-1, 0.5, np.nan])
def test_train_recipe_rejects_invalid_label(validation_sample, invalid_label):
    with pytest.raises(ValueError, match="labels must be non-negative integers"):
        train_recipe("best", split=(validation_sample.images, [*validation_sample.labels[1:], invalid_label]))


@pytest.mark.parametrize("side", [2, 10, 11, 17, 18, 28, 35, 36, 130])
def test_largest_recipe_network_fits_any_size_and_pad(side):
    model = strided_cnn(RECIPES["best"].width * RECIPES["best"].members, deep=True, side=side, classes=26)
    assert (model.input_shape, model.output_shape) == ((None, side, side, 1), (None, 26))
    assert DigitPad(model).network["imageSize"] == side
    (flatten,) = (layer for layer in model.layers if isinstance(layer, keras.layers.Flatten))
    assert flatten.input.shape[1] <= 6


@pytest.mark.parametrize(("shape", "limit"), [((72, 72, 3), 71), ((224, 224, 3), 71), ((144, 144), 143)])
def test_recipe_rejects_large_images(shape, limit):
    with pytest.raises(ValueError, match=f"at most {limit} pixels.*Your images"):
        train_recipe("quick", split=(np.zeros((2, *shape), np.uint8), [0, 1]))


def test_follow_recipe_rejects_odd_width_with_several_members(validation_sample):
    with pytest.raises(ValueError, match="width must be even"):
        follow_recipe(SMALL_RECIPE._replace(width=5, members=2), validation_sample, seed=0)


def test_train_recipe_rejects_unknown_name():
    with pytest.raises(ValueError, match=r"quick, good, best, got 'fast'"):
        train_recipe("fast")
