"""The detector's training data: a square patch of a page, and the bounding boxes of its glyphs."""

from mnist_book.reading.contrast import normalize_local_contrast
from mnist_book.reading.geometry import MAX_GLYPH_HEIGHT_PIXELS, MIN_GLYPH_HEIGHT_PIXELS, UNDETECTED_SYMBOLS
from tools.models.synthetic import degradations
from tools.models.synthetic.backgrounds import generate_paper_pattern
from tools.models.synthetic.glyphs import Glyph
from tools.models.synthetic.layouts import sample_outline_style, write_line
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform
from tools.models.synthetic.scene import TextLine, collect_text_points, generate_textless_image, render_scene
from tools.models.synthetic.writer import FREEHAND, Writer

import numpy as np

PATCH_SIZE_PIXELS = 112
# The sampling weight of each range of digit heights, in pixels.
HEIGHT_RANGE_WEIGHTS = {
    (4, MIN_GLYPH_HEIGHT_PIXELS): 10,
    (MIN_GLYPH_HEIGHT_PIXELS, MAX_GLYPH_HEIGHT_PIXELS): 63,
    (MAX_GLYPH_HEIGHT_PIXELS, 80): 20,
    (80, 160): 6,
}
EMPTY_BOXES = np.zeros((0, 4))


def generate_patch(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a contrast-normalized patch, and each glyph's left, top, right and bottom."""
    shape = PATCH_SIZE_PIXELS, PATCH_SIZE_PIXELS
    if rng.random() < 0.3:  # most of a real page has no text
        return normalize_local_contrast(generate_textless_image(rng, shape)), EMPTY_BOXES
    if rng.random() < 0.04:
        ruled_paper = 1 - generate_paper_pattern(rng, shape, sample_log_uniform(rng, 10, 90), skew=0)
        return normalize_local_contrast(degradations.fragment_strokes(rng, ruled_paper)), EMPTY_BOXES

    digit_height = sample_log_uniform(rng, *sample_choice(rng, HEIGHT_RANGE_WEIGHTS))
    is_single_glyph = digit_height > 9 and rng.random() < 0.36
    lines = _generate_lines(rng, is_single_glyph, digit_height)
    pixels = render_scene(rng, shape, lines)
    if digit_height > MAX_GLYPH_HEIGHT_PIXELS and rng.random() < 0.3:
        pixels = degradations.fragment_strokes(rng, pixels)
    if rng.random() < (0.5 if is_single_glyph else 0.25):
        pixels = degradations.crop_to_points(rng, pixels, collect_text_points(lines))
    if rng.random() < 0.13:  # light ink is detected in a second pass, on the inverted image
        return normalize_local_contrast(1 - pixels), EMPTY_BOXES
    boxes = [
        _compute_target_box(line, glyph)
        for line in lines
        for glyph in line.glyphs
        if glyph.symbol and glyph.symbol not in UNDETECTED_SYMBOLS
    ]
    return normalize_local_contrast(pixels), np.reshape(boxes, (-1, 4))


def _generate_lines(rng: np.random.Generator, is_single_glyph: bool, digit_height: float) -> list[TextLine]:
    uniform = rng.uniform
    # A single-stroke 1 resembles a rule and a 0 resembles a ring, so those two are oversampled.
    digit_weights = {"1": 42, "0": 10, "": 48} if is_single_glyph else {"1": 5, "0": 2, "": 93}
    hard_digit = sample_choice(rng, digit_weights)
    writer = Writer(rng, FREEHAND if hard_digit else None)
    if hard_digit:
        writer.single_stroke_one_probability = 0.8
    if is_single_glyph:
        writer.slant -= uniform(0, 0.3)
        writer.pen_radius *= uniform(0.5, 1.5)
        writer.zero_height = 1.0
    is_outlined = sample_outline_style(rng, writer)
    right_angle = sample_choice(rng, [-1, 1]) * np.pi / 2
    skew_weights = {rng.normal(0, 0.08): 75, uniform(-0.6, 0.6): 0 if is_single_glyph else 20, right_angle: 4}
    skew = sample_choice(rng, skew_weights)

    line_spacing = digit_height * uniform(1.25, 3)
    max_line_count = 1 if is_single_glyph else min(4, int(PATCH_SIZE_PIXELS // line_spacing) + 1)
    line_count = int(rng.integers(1, max_line_count + 1))
    pitch = digit_height * (0.7 * writer.width_scale + writer.character_gap)
    max_length = min(12, int(PATCH_SIZE_PIXELS / pitch) + 2)
    center = PATCH_SIZE_PIXELS / 2 + rng.normal(0, 9, 2)
    line_offset = line_spacing * np.array([-np.sin(skew), np.cos(skew)])
    lines = []
    for line_index in range(line_count):
        length = 1 if is_single_glyph else int(rng.integers(max(2, max_length // 2), max_length + 2))
        hard_text = hard_digit * (length // 2 + 1)
        glyphs = writer.write_text(hard_text) if hard_digit else write_line(rng, writer, length)
        line = TextLine(glyphs, digit_height, np.zeros(2), skew, is_outlined)
        if not all(glyph.is_in_line for glyph in glyphs):  # a table includes its neighbouring rows
            return [line.center_at(center)]
        lines.append(line.center_at(center + (line_index - (line_count - 1) / 2) * line_offset))
    return lines


def _compute_target_box(line: TextLine, glyph: Glyph) -> list[float]:
    """Return a tight box for a full-height digit. Any other glyph's box has the line's top and bottom."""
    points = line.transform_points(glyph.points)
    left, top = points.min(axis=0) - line.digit_height * glyph.pen_radius
    right, bottom = points.max(axis=0) + line.digit_height * glyph.pen_radius
    is_full_height_digit = glyph.symbol.isdigit() and np.ptp(glyph.points[:, 1]) > 0.8
    is_rotated = abs(line.skew) > 1
    if is_rotated or not is_full_height_digit:
        centerline = 0.5 if glyph.is_in_line else glyph.points[:, 1].mean()
        _, center_y = line.transform_points(np.array([glyph.points[:, 0].mean(), centerline]))
        top, bottom = center_y - 0.54 * line.digit_height, center_y + 0.54 * line.digit_height
    return [left, top, right, bottom]
