"""Pen paths of symbols, doodles and seven-segment digits. A digit extends from y = 0 down to y = 1."""

from itertools import pairwise
from typing import NamedTuple

from tools.models.synthetic.pen_paths import PenPath, interpolate_spline, normalize_path, sample_pen_path
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform
from tools.models.synthetic.stroke_templates import DOODLE_TEMPLATES

import numpy as np

PROCEDURAL_SYMBOLS = ".,:-=+×*÷/()%°"
# For a digit of width 1.
SEGMENT_ENDPOINTS = {
    "a": [[0, 0], [1, 0]],
    "b": [[1, 0], [1, 0.5]],
    "c": [[1, 0.5], [1, 1]],
    "d": [[0, 1], [1, 1]],
    "e": [[0, 0.5], [0, 1]],
    "f": [[0, 0], [0, 0.5]],
    "g": [[0, 0.5], [1, 0.5]],
}
DIGIT_SEGMENTS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
ALTERNATE_DIGIT_SEGMENTS = {"6": "cdefg", "7": "abcf", "9": "abcfg"}


class DisplayStyle(NamedTuple):
    digit_width: float
    segment_inset: float  # by which each segment is shortened at both ends
    has_alternate_digits: bool  # whether it uses ALTERNATE_DIGIT_SEGMENTS


def build_seven_segment_path(digit: str, style: DisplayStyle) -> PenPath:
    """Return the centerlines of the active segments of ``digit``."""
    default_segments = DIGIT_SEGMENTS[int(digit)]
    alternate_segments = ALTERNATE_DIGIT_SEGMENTS.get(digit, default_segments)
    strokes = []
    for segment in alternate_segments if style.has_alternate_digits else default_segments:
        start, end = np.array(SEGMENT_ENDPOINTS[segment]) * [style.digit_width, 1]
        inset = style.segment_inset * np.sign(end - start)
        strokes.append(np.linspace(start + inset, end - inset, 70))
    return np.concatenate(strokes)


def _generate_dot(rng: np.random.Generator, x: float, y: float) -> PenPath:
    points = interpolate_spline([[x, y], [x + rng.uniform(-0.04, 0.08), y + rng.uniform(-0.03, 0.07)]])
    return points + rng.normal(0, rng.uniform(0.006, 0.018), points.shape)


def _generate_stroke(rng: np.random.Generator, center_y: float, length: float, degrees: float) -> PenPath:
    """Return a nearly straight stroke, centered near (0, ``center_y``)."""
    angle = np.radians(degrees)
    half_vector = length / 2 * np.array([np.cos(angle), -np.sin(angle)])
    points = np.outer([-1, 0, 1], half_vector) + rng.normal(0, 0.025 * length, (3, 2))
    return interpolate_spline(points + rng.normal([0, center_y], 0.05 * length))


def _generate_ellipse(rng: np.random.Generator, x: float, y: float, radius: float) -> PenPath:
    angle = rng.uniform(0, 6) + np.linspace(0, rng.uniform(5.7, 7), 120)
    return np.column_stack([x + radius * rng.uniform(0.7, 1.1) * np.cos(angle), y + radius * np.sin(angle)])


def _generate_crossed_strokes(symbol: str, rng: np.random.Generator) -> list[PenPath]:
    """Return the strokes of +, × or *."""
    center_y = rng.normal(0.54, 0.08)
    length = rng.uniform(0.28, 0.8) if rng.random() < 0.8 else rng.uniform(0.8, 1.15)
    asterisk_angles = [(0, 60, 120), (90, 35, 145), (0, 45, 90, 135), (0, 50, 130)]
    angles = {"+": (3, 88), "×": (50, 130), "*": sample_choice(rng, asterisk_angles)}[symbol]
    return [
        _generate_stroke(rng, center_y, length * rng.uniform(0.85, 1.2), rng.normal(angle, 6))
        for angle in angles
    ]


def _generate_horizontal_strokes(symbol: str, rng: np.random.Generator) -> list[PenPath]:
    """Return the strokes of -, = or ÷."""
    center_y = rng.uniform(0.35, 0.72)
    length = rng.uniform(0.25, 0.9) if symbol == "-" else rng.uniform(0.35, 1)
    angle = rng.normal(3, 5) if rng.random() < 0.9 else rng.uniform(5, 25)
    half_gap = rng.uniform(0.09, 0.22)
    if symbol == "=" and rng.random() < 0.2:  # written fast, it is small and high, and may be one stroke
        center_y = rng.uniform(0.15, 0.55)
        length = rng.uniform(0.2, 0.5)
        half_gap = rng.uniform(0.06, 0.14)
        bars = [_generate_stroke(rng, center_y + dy, length, 2 * angle) for dy in (-half_gap, half_gap)]
        ligature = interpolate_spline([[length / 2, center_y - half_gap], [-length / 2, center_y + half_gap]])
        return [*bars, ligature] if rng.random() < 0.4 else bars
    if symbol == "=":
        return [
            _generate_stroke(rng, center_y + dy, length * rng.uniform(0.85, 1.15), angle)
            for dy in (-half_gap, half_gap)
        ]
    dots = (
        [_generate_dot(rng, 0, center_y + dy * 1.7) for dy in (-half_gap, half_gap)] if symbol == "÷" else []
    )
    return [_generate_stroke(rng, center_y, length, angle), *dots]


def _generate_tall_strokes(symbol: str, rng: np.random.Generator) -> list[PenPath]:
    """Return the stroke of a slash or a parenthesis."""
    max_height = 3.8 if symbol == "/" else 2.4
    height = sample_log_uniform(rng, 1.05, 1.6) if rng.random() < 0.55 else rng.uniform(1.5, max_height)
    center_y = rng.normal(0.53, 0.07 * height)
    if symbol == "/":
        max_degrees = 78 if height > 1.4 else 66  # a steeper one would be a 1
        return [_generate_stroke(rng, center_y, height * 1.12, rng.uniform(52, max_degrees))]
    arc_depth = height * rng.uniform(0.13, 0.3) * (1 if symbol == "(" else -1)
    x = [arc_depth, 0.25 * arc_depth, 0, 0.25 * arc_depth, arc_depth]
    points = np.column_stack([x, np.linspace(-0.5, 0.5, 5) * height])
    points[[0, -1], 0] *= rng.uniform(0.7, 1.3, 2)
    return [interpolate_spline(points + np.array([0, center_y]))]


def generate_doodle(rng: np.random.Generator) -> PenPath:
    """Return a doodle from a template, a scribble, a polygon, nested ellipses or a face."""
    vertices = rng.random((rng.integers(7, 16), 2))
    match sample_choice(rng, {"template": 5, "scribble": 2, "polygon": 1.5, "nested": 1.5, "face": 1}):
        case "template":
            template = sample_choice(rng, sample_choice(rng, list(DOODLE_TEMPLATES.values())))
            points = sample_pen_path(template, rng, sample_log_uniform(rng, 0.7, 1.9))
            strokes = [points * [sample_choice(rng, [-1, 1]), 1]]
        case "scribble":
            strokes = [interpolate_spline(vertices)]
        case "polygon":
            strokes = [interpolate_spline(endpoints) for endpoints in pairwise([*vertices[:7], vertices[0]])]
        case "nested":
            centers = rng.uniform([-0.25, 0.25], [0.25, 0.75], (rng.integers(2, 5), 2))
            inner_ellipses = [_generate_ellipse(rng, x, y, rng.uniform(0.05, 0.2)) for x, y in centers]
            strokes = [_generate_ellipse(rng, 0, 0.5, 0.55), *inner_ellipses]
        case _:
            mouth = interpolate_spline([[-0.22, 0.65], [0, rng.uniform(0.55, 0.85)], [0.22, 0.65]])
            outline = _generate_ellipse(rng, 0, 0.5, 0.5)
            strokes = [outline, _generate_dot(rng, -0.17, 0.35), _generate_dot(rng, 0.17, 0.35), mouth]
    return normalize_path(np.concatenate(strokes))


def generate_symbol_path(symbol: str, rng: np.random.Generator) -> PenPath:
    """Return a pen path for one of ``PROCEDURAL_SYMBOLS``."""
    uniform = rng.uniform
    match symbol:
        case ".":
            strokes = [_generate_dot(rng, 0, uniform(0.72, 1))]
        case ":":
            strokes = [_generate_dot(rng, 0, uniform(0.2, 0.45)), _generate_dot(rng, 0, uniform(0.7, 0.95))]
        case ",":
            top = uniform(0.8, 0.95)
            midpoint = [uniform(0.04, 0.1), top + 0.12]
            endpoint = [uniform(-0.08, 0.03), top + uniform(0.22, 0.42)]
            strokes = [interpolate_spline([[0.08, top], midpoint, endpoint])]
        case "°":
            strokes = [_generate_ellipse(rng, 0, uniform(-0.1, 0.18), uniform(0.1, 0.22))]
        case "%":
            radius = sample_choice(rng, {uniform(0.09, 0.2): 5, 0.02: 1})
            upper_circle = _generate_ellipse(rng, -uniform(0.24, 0.36), uniform(0.18, 0.3), radius)
            lower_circle = _generate_ellipse(rng, uniform(0.24, 0.36), uniform(0.7, 0.82), radius)
            slash = _generate_stroke(rng, 0.5, uniform(1.05, 1.4), uniform(52, 70))
            strokes = [upper_circle, slash, lower_circle]
        case "+" | "×" | "*":
            strokes = _generate_crossed_strokes(symbol, rng)
        case "-" | "=" | "÷":
            strokes = _generate_horizontal_strokes(symbol, rng)
        case _:
            strokes = _generate_tall_strokes(symbol, rng)
    return np.concatenate(strokes)
