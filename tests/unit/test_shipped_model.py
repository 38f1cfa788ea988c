"""The shipped model has a high confidence on digits, and on nothing else."""

from helpers.data import load_mnist
from helpers.models import load_pretrained
from helpers.preprocessing import to_mnist
from helpers.scoring import predict
from tests.synthetic_images import render_digits

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline
from scipy.special import softmax

CONFIDENCE_THRESHOLD = 0.6  # as on the pad
# Each stroke is x, y, x, y... in a square of 100, and the mouse curves through those points.
NON_DIGIT_STROKES = {
    "J": [[30, 15, 80, 15], [58, 15, 58, 45, 56, 72, 40, 86, 24, 70]],
    "U": [[26, 15, 26, 48, 32, 77, 50, 86, 68, 77, 74, 48, 74, 15]],
    "u": [[25, 28, 25, 55, 38, 75, 58, 66, 68, 28], [68, 28, 69, 55, 75, 78]],
    "y": [[26, 15, 50, 54], [72, 15, 50, 54, 30, 90]],
    "d": [[64, 54, 44, 48, 28, 66, 42, 85, 65, 74], [66, 10, 66, 86]],
    "zigzag": [[25, 12, 75, 22], [75, 22, 25, 38], [25, 38, 75, 54], [75, 54, 25, 70], [25, 70, 75, 86]],
    "heart": [[50, 35, 34, 18, 16, 34, 28, 60, 50, 86], [50, 35, 66, 18, 84, 34, 72, 60, 50, 86]],
}


@pytest.fixture(scope="module")
def compute_probabilities():
    model = load_pretrained()
    return lambda images: softmax(predict(model, np.array(images)), axis=1)


def render_pad_inputs(glyph):
    return [to_mnist(render_digits([glyph], height=height, pen_width=14)) for height in (90, 150, 300)]


def simulate_mouse_drawing(strokes, rng):
    image = Image.new("L", (300, 300))
    transform = 3 * np.eye(2) + rng.normal(0, 0.2, (2, 2))
    for stroke in strokes:
        points = np.reshape(stroke, (-1, 2)) - 50
        points = 150 + (points + rng.normal(0, 1.5, points.shape)) @ transform
        path = CubicSpline(np.linspace(0, 1, len(points)), points)(np.linspace(0, 1, 20))
        ImageDraw.Draw(image).line(path.ravel().tolist(), 255, 18, joint="curve")
    return to_mnist(np.asarray(image) / 255)


def test_mnist_digits_are_accepted_with_calibrated_confidence(compute_probabilities):
    images, labels = load_mnist().test
    probabilities = compute_probabilities(images)
    assert probabilities.shape == (10_000, 10)
    assert np.mean(probabilities.max(axis=1) > CONFIDENCE_THRESHOLD) > 0.99
    assert probabilities.max(axis=1).mean() == pytest.approx(
        np.mean(probabilities.argmax(axis=1) == labels), abs=0.003
    )


@pytest.mark.parametrize(("glyph", "digit"), [*zip("0123456789", range(10), strict=True), ("Ø", 0)])
def test_clean_digit_has_high_probability(compute_probabilities, glyph, digit):
    assert compute_probabilities(render_pad_inputs(glyph))[:, digit].min() > 0.98


@pytest.mark.parametrize("glyph", "RWH+.-")
def test_letter_or_punctuation_has_low_confidence(compute_probabilities, glyph):
    assert compute_probabilities(render_pad_inputs(glyph)).max() < CONFIDENCE_THRESHOLD


@pytest.mark.parametrize("glyph", NON_DIGIT_STROKES)
def test_mouse_drawn_non_digit_mostly_has_low_confidence(compute_probabilities, glyph):
    rng = np.random.default_rng(0)
    drawings = [simulate_mouse_drawing(NON_DIGIT_STROKES[glyph], rng) for _ in range(20)]
    assert np.mean(compute_probabilities(drawings).max(axis=1) >= CONFIDENCE_THRESHOLD) < 0.5


def test_scribble_rarely_has_high_confidence(compute_probabilities):
    scribbles = []
    for corners in np.random.default_rng(0).uniform(20, 280, (500, 24)):
        image = Image.new("L", (300, 300))
        ImageDraw.Draw(image).line(corners.tolist(), 255, 16, joint="curve")
        scribbles.append(to_mnist(np.asarray(image) / 255))
    assert np.mean(compute_probabilities(scribbles).max(axis=1) > CONFIDENCE_THRESHOLD) <= 0.08
