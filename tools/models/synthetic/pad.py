"""Drawing pad inputs that MNIST lacks: digits in other styles, and outliers, which are not digits."""

from helpers.preprocessing import to_mnist
from tools.models.synthetic import fonts, pen_paths
from tools.models.synthetic.pen_paths import PenPath
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform
from tools.models.synthetic.stroke_templates import DIGIT_TEMPLATES, DOODLE_TEMPLATES, LETTER_TEMPLATES
from tools.models.synthetic.writer import FREEHAND, Writer

import numpy as np
from scipy import ndimage

DRAWING_SIZE_PIXELS = 50
MARGIN_PIXELS = 6  # on each side, for the stroke width
CANVAS_SIZE_PIXELS = DRAWING_SIZE_PIXELS + 2 * MARGIN_PIXELS
# Variants that are common in practice and rare in MNIST. The cursive ones would make its classes overlap.
RARE_DIGIT_TEMPLATES = {
    0: DIGIT_TEMPLATES["0"][5:7],  # slashed
    1: DIGIT_TEMPLATES["1"][:6],  # with an upstroke, and optionally a base serif
    7: DIGIT_TEMPLATES["7"][1:5],  # crossed or hooked
    9: DIGIT_TEMPLATES["9"][1:3],  # with a curled tail
}
# Letters that resemble no digit. An upper and a lower case that differ only in size are one class.
LETTER_CLASSES = "A a Cc d E e F f H h J j Kk L M m N n Pp R r t Uu Vv Ww Xx Y y".split()  # noqa: SIM905
SYMBOL_CLASSES = ["+", "=", "#", "*", "%", "$", "€£", "<>", "?"]
DOODLE_CLASSES = "heart", "star", "triangle"
# The sampling weight of each outlier class.
OUTLIER_WEIGHTS = (
    dict.fromkeys(LETTER_CLASSES, 2.0)
    | dict.fromkeys(["J", "Uu", "d", "y"], 4.0)  # the most similar to digits
    | dict.fromkeys([*SYMBOL_CLASSES, "dash", "noise"], 0.5)
    | dict.fromkeys([*DOODLE_CLASSES, "spiral", "dot"], 1.5)
    | {"zigzag": 3.0, "scribble": 7.0, "blank": 0.2}
)


def simulate_mouse_drawing(rng: np.random.Generator, points: PenPath, min_extent: float = 0.0) -> np.ndarray:
    """Render ``points`` with jitter, and preprocess the image as the pad does.

    A path that is smaller than ``min_extent`` is not enlarged to fill the canvas.
    """
    writer = Writer(rng, FREEHAND)
    writer.jitter = min(writer.jitter, 0.9)
    points = writer.distort_path(_fit_to_unit_square(points, min_extent))
    points = pen_paths.shear_path(points, rng.normal(0.03, 0.13))
    tremor = np.sin(points @ rng.normal(0, 9, (2, 2)) + rng.uniform(0, 2 * np.pi, 2))
    points = _fit_to_unit_square(points + rng.uniform(0, 0.025) * tremor, min_extent)

    x, y = np.round(MARGIN_PIXELS + DRAWING_SIZE_PIXELS * points).astype(int).T
    background_mask = np.ones((CANVAS_SIZE_PIXELS, CANVAS_SIZE_PIXELS), bool)
    background_mask[y, x] = False
    pen_radius = DRAWING_SIZE_PIXELS * sample_log_uniform(rng, 0.035, 0.085)
    return to_mnist(np.clip(pen_radius + 0.5 - ndimage.distance_transform_edt(background_mask), 0, 1))


def _fit_to_unit_square(points: PenPath, min_extent: float) -> PenPath:
    return (points - points.min(axis=0)) / max(np.ptp(points, axis=0).max(), min_extent)


def _sample_font_path(rng: np.random.Generator, character: str) -> PenPath:
    candidate_fonts = fonts.load_handwriting_fonts() if rng.random() < 0.8 else fonts.load_print_fonts()
    return fonts.get_glyph_points(character, sample_choice(rng, candidate_fonts), skeleton_only=True)


def generate_rare_digit(rng: np.random.Generator, digit: int) -> np.ndarray:
    """Return an image of ``digit`` from one of its ``RARE_DIGIT_TEMPLATES``."""
    width = rng.uniform(0.3, 0.75) if digit == 1 else rng.uniform(0.5, 0.95)
    template = sample_choice(rng, RARE_DIGIT_TEMPLATES[digit])
    return simulate_mouse_drawing(rng, pen_paths.sample_pen_path(template, rng, width))


def generate_common_digit(rng: np.random.Generator, digit: int) -> np.ndarray:
    """Return an image of ``digit`` from the same fonts and renderer as the letters, so only shape differs."""
    character = str(digit)
    match sample_choice(rng, {"font": 5, "mnist": 3, "template": 2}):
        case "font":
            points = _sample_font_path(rng, character)
        case "mnist":
            image_index = int(rng.integers(len(pen_paths.load_digit_images(character))))
            points = pen_paths.get_mnist_skeleton(character, image_index)
        case _:
            template = sample_choice(rng, DIGIT_TEMPLATES[character][:3])
            points = pen_paths.sample_pen_path(template, rng, rng.uniform(0.45, 0.9))
    return simulate_mouse_drawing(rng, points)


def _generate_zigzag(rng: np.random.Generator) -> PenPath:
    vertex_count = rng.integers(6, 11)  # with fewer it would be a 2 or a 3
    x = np.linspace(0, rng.uniform(0.9, 2.2), vertex_count)
    y = np.arange(vertex_count) % 2 * sample_choice(rng, [-1, 1])
    vertices = np.column_stack([x, y]) + rng.normal(0, 0.06, (vertex_count, 2))
    points = np.linspace(vertices[:-1], vertices[1:], 60).reshape(-1, 2)
    return sample_choice(rng, [points, points[:, ::-1]])


def _generate_spiral(rng: np.random.Generator) -> PenPath:
    revolutions = rng.uniform(1.9, 3.5) * sample_choice(rng, [-1, 1])  # with fewer it would be a 6 or a 9
    angle = rng.uniform(0, 2 * np.pi) + np.linspace(0, 2 * np.pi * revolutions, 500)
    radius = np.linspace(rng.uniform(0, 0.2), 1, 500)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _generate_outlier_path(rng: np.random.Generator, outlier_class: str) -> PenPath:
    if outlier_class in DOODLE_CLASSES:
        template = sample_choice(rng, DOODLE_TEMPLATES[outlier_class])
        return pen_paths.sample_pen_path(template, rng, rng.uniform(0.8, 1.2))
    if outlier_class in {"zigzag", "spiral"}:
        return _generate_zigzag(rng) if outlier_class == "zigzag" else _generate_spiral(rng)
    if outlier_class == "scribble":
        return pen_paths.interpolate_spline(rng.random((rng.integers(7, 16), 2)))
    if outlier_class == "dash":
        control_points = np.array([[0, 0], [0.5, rng.normal(0, 0.04)], [1, rng.normal(0, 0.1)]])
        return pen_paths.interpolate_spline(control_points)
    character = sample_choice(rng, outlier_class)
    if character in LETTER_TEMPLATES and rng.random() < 0.15:
        return pen_paths.sample_pen_path(LETTER_TEMPLATES[character], rng, rng.uniform(0.6, 1.1))
    return _sample_font_path(rng, character)


def generate_outlier(rng: np.random.Generator, outlier_class: str | None = None) -> np.ndarray:
    """Return an image of a class in ``OUTLIER_WEIGHTS``: a letter, a symbol, a doodle, noise or a blank."""
    outlier_class = outlier_class or sample_choice(rng, OUTLIER_WEIGHTS)
    if outlier_class in {"noise", "blank"}:
        return rng.integers(0, 256 if outlier_class == "noise" else 1, (28, 28), np.uint8)
    if outlier_class == "dot":
        points = pen_paths.interpolate_spline(rng.uniform(0, rng.uniform(0, 0.14), (4, 2)))
        return simulate_mouse_drawing(rng, points, min_extent=1)
    return simulate_mouse_drawing(rng, _generate_outlier_path(rng, outlier_class))
