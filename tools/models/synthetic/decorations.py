"""Decorations of a text line: underlines, brackets, frames and strikethroughs."""

from itertools import pairwise

from tools.models.synthetic.glyphs import Glyph, compute_bounding_box
from tools.models.synthetic.pen_paths import PenPath, interpolate_polyline, interpolate_spline
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform
from tools.models.synthetic.writer import FREEHAND, Writer

import numpy as np

DECORATION_WEIGHTS = {"rule": 3, "brackets": 2, "parentheses": 2.5, "ellipse": 1, "frame": 1, "pen": 2}


def generate_decoration(rng: np.random.Generator, glyphs: list[Glyph], writer: Writer) -> list[Glyph]:
    """Return an unlabelled decoration around ``glyphs``: a rule, matrix brackets, an ellipse or a frame."""
    uniform = rng.uniform
    padding = np.array([-uniform(0.15, 0.9), 0, uniform(0.15, 0.9), 0])
    left, top, right, bottom = compute_bounding_box(glyphs) + padding
    top -= sample_log_uniform(rng, 0.2, 4)
    bottom += sample_log_uniform(rng, 0.2, 4)

    def generate_polyline(*vertices: tuple[float, float]) -> PenPath:
        return interpolate_polyline(*vertices, jitter=rng.normal(0, 0.04 * writer.jitter, (len(vertices), 2)))

    decoration_type = sample_choice(rng, DECORATION_WEIGHTS)
    if decoration_type in {"brackets", "parentheses"}:  # a matrix has at least one more row
        upward_range = min(top, -uniform(1.6, 4)), bottom
        downward_range = top, max(bottom, uniform(2.6, 5))
        top, bottom = sample_choice(rng, [upward_range, downward_range])
    match decoration_type:
        case "rule":
            rule_y = sample_choice(rng, {uniform(1.05, 1.5): 2, -uniform(0.15, 0.6): 1})
            start = left + uniform(0, 0.7), rule_y
            end = right - uniform(0, 0.7), rule_y + uniform(-0.08, 0.08)
            strokes = [generate_polyline(start, end)]
        case "brackets":
            brackets = (left, uniform(0.25, 0.7)), (right, -uniform(0.25, 0.7))
            strokes = [
                generate_polyline((x + dx, top), (x, top), (x, bottom), (x + dx, bottom))
                for x, dx in brackets
            ]
        case "parentheses":
            y = np.linspace(top, bottom, 600)
            x_offsets = uniform(0.1, 0.2) * (bottom - top) * np.linspace(-1, 1, 600) ** 2
            x_offsets -= x_offsets[(y > -0.1) & (y < 1.1)].max()
            strokes = [np.column_stack([left + x_offsets, y]), np.column_stack([right - x_offsets, y])]
        case "ellipse":
            angle = np.linspace(0, 2 * np.pi, 2000)
            x = (left + right) / 2 + (0.2 + 0.55 * (right - left)) * np.cos(angle)
            strokes = [np.column_stack([x, 0.5 + uniform(0.95, 1.6) * np.sin(angle)])]
        case "frame":
            strokes = [
                generate_polyline((left, top), (right, top), (right, bottom), (left, bottom), (left, top))
            ]
        case _:  # a pen or a ruler next to the text line
            x = sample_choice(rng, [left - uniform(0.3, 1.5), right + uniform(0.3, 1.5)])
            half_height = sample_log_uniform(rng, 1, 3)
            dx = half_height * uniform(-0.15, 0.15)
            points = generate_polyline((x - dx, 0.5 - half_height), (x + dx, 0.5 + half_height))
            return [Glyph("", points, uniform(0.09, 0.22))]
    return [Glyph("", np.concatenate(strokes), sample_choice(rng, [writer.pen_radius, uniform(0.012, 0.06)]))]


def add_strikethrough(rng: np.random.Generator, glyphs: list[Glyph], writer: Writer) -> list[Glyph]:
    """Strike one number through with one or two strokes, a cross or a scribble, and label it "?"."""
    uniform = rng.uniform
    start_indices = [index for index, glyph in enumerate(glyphs) if glyph.separator]
    start, end = sample_choice(rng, list(pairwise([*start_indices, len(glyphs)])))
    padding = np.array([-uniform(0.03, 0.4), 0, uniform(0.03, 0.4), 0])
    left, _, right, _ = compute_bounding_box(glyphs[start:end]) + padding
    center_x = (left + right) / 2

    def generate_stroke(left_y_range: tuple[float, float], right_y_range: tuple[float, float]) -> PenPath:
        left_y, right_y = uniform(*left_y_range), uniform(*right_y_range)
        center_y = (left_y + right_y) / 2 + rng.normal(0, 0.03)
        return interpolate_spline([[left, left_y], [center_x, center_y], [right, right_y]])

    vertex_count = int((right - left) * uniform(2, 5)) + 3
    zigzag = np.column_stack([np.linspace(left, right, vertex_count), np.resize([0.1, 0.9], vertex_count)])
    strokes_by_style = {
        "single": [generate_stroke((0.35, 0.75), (0.25, 0.65))],
        "double": [generate_stroke((0.25, 0.45), (0.2, 0.4)), generate_stroke((0.55, 0.75), (0.5, 0.7))],
        "diagonal": [generate_stroke((0.8, 1.15), (-0.15, 0.2))],
        "cross": [generate_stroke((0.85, 1.2), (-0.2, 0.15)), generate_stroke((-0.2, 0.15), (0.85, 1.2))],
        "scribble": [interpolate_spline(zigzag + rng.normal(0, 0.1, zigzag.shape))],
    }
    is_single_glyph = end - start == 1  # then one stroke could be the bar of a 7, or the slash of a 0
    all_styles = ["single", "single", "cross", *strokes_by_style]
    style = sample_choice(rng, ["double", "cross", "scribble"] if is_single_glyph else all_styles)
    points = np.concatenate(strokes_by_style[style])
    midpoints = points + np.gradient(points, axis=0).clip(-0.1, 0.1) / 2  # so that a long stroke has no gaps
    struck_glyphs = [glyph._replace(symbol="?") if glyph.symbol else glyph for glyph in glyphs[start:end]]
    pen_radius = writer.pen_radius if writer.mode == FREEHAND else uniform(0.02, 0.07)
    strikethrough = Glyph("", np.concatenate([points, midpoints]), pen_radius)
    return [*glyphs[:start], *struck_glyphs, *glyphs[end:], strikethrough]
