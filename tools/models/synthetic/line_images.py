"""The line recognizer's training data: an image of a text line, and its symbols with their positions."""

from mnist_book.reading.contrast import normalize_local_contrast
from mnist_book.reading.geometry import LINE_HEIGHT_PIXELS, SPACE, downsample_context
from tools.models.synthetic import degradations, texts
from tools.models.synthetic.glyphs import compute_bounding_box
from tools.models.synthetic.layouts import sample_outline_style, write_line
from tools.models.synthetic.sampling import sample_choice
from tools.models.synthetic.scene import TextLine, collect_text_points, generate_textless_image, render_scene
from tools.models.synthetic.writer import FREEHAND, Writer

import numpy as np

LINE_WIDTH_PIXELS = 288  # fits about sixteen symbols
SEPARATOR_OFFSET_PIXELS = 2  # a number's separator is labelled this far before its first symbol
# Ranges of digit height in a low-resolution image.
LEGIBLE_HEIGHTS_PIXELS = 7.5, 15
ILLEGIBLE_HEIGHTS_PIXELS = 3, 5

Label = list[tuple[str, float]]  # each symbol, and the x of its center


def generate_line_image(rng: np.random.Generator) -> tuple[np.ndarray, Label]:
    """Return an input for the line recognizer, and its label. Short lines are packed into one image."""
    segment_count = sample_choice(rng, {1: 56, 2: 31, 3: 13})
    width = LINE_WIDTH_PIXELS // segment_count
    margin = 10 if segment_count == 1 else 21
    segments, label = [], []
    for index in range(segment_count):
        pixels, segment_label = _generate_segment(rng, width, margin, is_single_glyph=segment_count == 3)
        segments.append(normalize_local_contrast(pixels))
        label += [(symbol, index * width + x) for symbol, x in segment_label]
    return downsample_context(np.hstack(segments)), label


def _generate_segment(
    rng: np.random.Generator, width: int, margin: int, is_single_glyph: bool
) -> tuple[np.ndarray, Label]:
    shape = LINE_HEIGHT_PIXELS, width
    if rng.random() < 0.04:
        return generate_textless_image(rng, shape), []
    if is_single_glyph and rng.random() < 0.06:
        lines = [_generate_rotated_line(rng, width)]
    else:
        writer = _sample_writer(rng, is_single_glyph)
        is_outlined = sample_outline_style(rng, writer)
        line = _generate_horizontal_line(rng, writer, width, margin, is_single_glyph)
        line = line._replace(is_outlined=is_outlined)
        lines = [line, *_generate_neighbouring_lines(rng, line, writer)]
    pixels, label = _degrade_and_label(rng, render_scene(rng, shape, lines), lines[0], is_single_glyph)
    if rng.random() < 0.1:
        pixels = degradations.add_jpeg_artifacts(rng, pixels)
    if rng.random() < 0.4:
        pixels = degradations.crop_to_points(rng, pixels, collect_text_points(lines))
    return pixels, label


def _sample_writer(rng: np.random.Generator, is_single_glyph: bool) -> Writer:
    writer = Writer(rng)
    if writer.mode == FREEHAND and rng.random() < 0.15:
        writer.apply_print_style()
    if is_single_glyph:  # as if drawn with a mouse or a marker
        writer.limit_distortion()
        writer.slant += rng.normal(-0.1, 0.16)
        writer.width_scale *= rng.uniform(1, 1.45)
        writer.pen_radius *= rng.uniform(1, 1.7)
    return writer


def _degrade_and_label(
    rng: np.random.Generator, pixels: np.ndarray, line: TextLine, is_single_glyph: bool
) -> tuple[np.ndarray, Label]:
    """Randomly blur ``pixels`` or reduce their resolution. Return them, with a label of what is legible."""
    label = _build_label(line)
    opacities = {glyph.opacity for glyph in line.glyphs if glyph.symbol}
    is_worksheet = len(opacities) > 1  # photos of worksheets are often out of focus
    degradation_weights = {
        "none": 81,
        "defocus": 60 if is_worksheet else 6,
        "low resolution": 11,
        "illegible": 0 if is_single_glyph else 1.5,
    }
    match sample_choice(rng, degradation_weights):
        case "defocus":
            pixels = degradations.add_defocus_blur(rng, pixels, line.digit_height)
        case "low resolution":
            scale = rng.uniform(*LEGIBLE_HEIGHTS_PIXELS) / line.digit_height
            pixels = degradations.reduce_resolution(pixels, scale)
        case "illegible":
            scale = rng.uniform(*ILLEGIBLE_HEIGHTS_PIXELS) / line.digit_height
            pixels = degradations.reduce_resolution(pixels, scale)
            (_, separator_x), *symbols = label
            unknown_symbols = [("?", x) for symbol, x in symbols if symbol.isalnum() or symbol == "?"]
            label = [(SPACE, separator_x), *unknown_symbols]
    return pixels, label


def _build_label(line: TextLine) -> Label:
    label = []
    for glyph in line.glyphs:
        if not glyph.is_target:
            continue
        x = line.transform_points(glyph.points)[:, 0]
        center_x = (x.min() + x.max()) / 2
        if glyph.separator:
            half_width = max(np.ptp(x) / 2, 0.3 * line.digit_height)
            label.append((glyph.separator, max(center_x - half_width - SEPARATOR_OFFSET_PIXELS, 0)))
        label.append((glyph.symbol, center_x))
    return label


def _generate_horizontal_line(
    rng: np.random.Generator, writer: Writer, width: int, margin: int, is_single_glyph: bool
) -> TextLine:
    digit_height = rng.uniform(15, 23.5)
    available_width = width - 2 * margin
    pitch = digit_height * (0.7 * writer.width_scale + max(writer.character_gap, 0.05))
    length = 1 if is_single_glyph else max(1, round(available_width / pitch))
    while True:  # retry with shorter and smaller text until it fits
        glyphs = write_line(rng, writer, length)
        left, _, right, _ = digit_height * compute_bounding_box(glyphs)
        text_width = right - left
        if text_width < available_width:
            break
        length = max(1, min(length - 1, int(length * available_width / text_width)))
        digit_height *= 0.98
    skew = rng.normal(0, 0.2) / max(1.5, text_width / digit_height)
    x = margin + rng.uniform(0, available_width - text_width) - left
    y = (
        (LINE_HEIGHT_PIXELS - digit_height) / 2
        - skew * (left + right) / 2
        + rng.normal(0, 0.08 * digit_height)
    )
    return TextLine(glyphs, digit_height, np.array([x, y]), skew)


def _generate_rotated_line(rng: np.random.Generator, width: int) -> TextLine:
    """Return a number rotated by 180°, or by 90° with one digit at the image's center. Its label is "?"."""
    writer = Writer(rng)
    writer.character_gap = min(writer.character_gap, 0.5)
    writer.zero_height = 1.0
    writer.has_ligatures = False
    angle = sample_choice(rng, [np.pi / 2, -np.pi / 2, np.pi])
    if angle == np.pi:  # a 0, 1, 6, 8 or 9 is still a digit when rotated by 180°
        text = sample_choice(rng, "23457") + sample_choice(rng, "3457")
        first_glyph, second_glyph = writer.write_text(text)
        glyphs = [
            second_glyph._replace(symbol="?", separator=SPACE),
            first_glyph._replace(symbol="?", separator=""),
        ]
    else:
        glyphs = writer.write_text(texts.generate_digits(rng, sample_choice(rng, [2, 3, 4])))
        glyphs = [glyph._replace(is_in_line=False) for glyph in glyphs]
        target_index = rng.integers(len(glyphs))
        glyphs[target_index] = glyphs[target_index]._replace(symbol="?", separator=SPACE, is_in_line=True)
    line = TextLine(glyphs, rng.uniform(16, 24), np.zeros(2), angle + rng.normal(0, 0.1))
    return line.center_at(np.array([width, LINE_HEIGHT_PIXELS]) / 2)


def _generate_neighbouring_lines(rng: np.random.Generator, line: TextLine, writer: Writer) -> list[TextLine]:
    """Return other text lines that are partly visible in the image of ``line``."""
    uniform = rng.uniform
    neighbours = []
    if rng.random() < 0.25 and all(glyph.is_in_line for glyph in line.glyphs):  # above, below or both
        glyphs = writer.write_text(texts.generate_text(rng, max(2, len(line.glyphs))))
        for direction in sample_choice(rng, [[-1], [1], [-1, 1]]):
            origin = line.origin + line.digit_height * np.array([rng.normal(), direction * uniform(1.2, 2)])
            neighbours.append(line._replace(glyphs=glyphs, origin=origin))
    if rng.random() < 0.03:  # much smaller or larger, to the left or the right
        glyphs = writer.write_text(texts.generate_text(rng, 6))
        digit_height = line.digit_height * sample_choice(rng, {uniform(0.12, 0.33): 2, uniform(2.8, 5): 1})
        left, _, right, _ = digit_height * compute_bounding_box(glyphs)
        gap = line.digit_height * uniform(0.5, 2)
        x_after = line.target_points[:, 0].max() + gap - left
        x_before = line.target_points[:, 0].min() - gap - right
        y = line.origin[1] + (line.digit_height - digit_height) * uniform(0, 1)
        origin = np.array([sample_choice(rng, [x_before, x_after]), y])
        neighbours.append(TextLine(glyphs, digit_height, origin, line.skew))
    return [_exclude_from_label(neighbour) for neighbour in neighbours]


def _exclude_from_label(line: TextLine) -> TextLine:
    return line._replace(glyphs=[glyph._replace(is_in_line=False) for glyph in line.glyphs])
