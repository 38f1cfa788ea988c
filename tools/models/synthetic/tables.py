"""Text lines in cells: the boxes of a form, squared paper, and ruled tables."""

from mnist_book.reading.geometry import CELL_BORDER, SPACE
from tools.models.synthetic import texts
from tools.models.synthetic.glyphs import Glyph, compute_bounding_box
from tools.models.synthetic.pen_paths import interpolate_polyline
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform
from tools.models.synthetic.writer import PRINT_FONT, Writer, write_filled_in_answer

import numpy as np

MAX_BORDER_DISTANCE = 1.6  # in digit heights; a border further from its number is labelled SPACE


def _position_in_cell(
    rng: np.random.Generator, glyphs: list[Glyph], cell_left: float, cell_width: float, separator: str
) -> list[Glyph]:
    text_left, _, text_right, _ = compute_bounding_box(glyphs)
    indent = (cell_width - (text_right - text_left)) * rng.uniform(0.2, 0.8)
    if separator == CELL_BORDER and indent > MAX_BORDER_DISTANCE:
        separator = SPACE
    first_glyph, *other_glyphs = (glyph.translate(cell_left + indent - text_left) for glyph in glyphs)
    return [first_glyph._replace(separator=separator), *other_glyphs]


def _generate_grid(
    rng: np.random.Generator,
    cell_width: float,
    cell_height: float,
    column_range: tuple[int, int],
    row_range: tuple[int, int],
) -> Glyph:
    """Return the borders of a table. The target text line is in row 0."""
    xs = cell_width * np.arange(column_range[0], column_range[1] + 1)
    ys = cell_height * np.arange(row_range[0], row_range[1] + 1) - (cell_height - 1) * rng.uniform(0.3, 0.7)
    shear = rng.normal(0, 0.03)
    column_borders = [
        interpolate_polyline((x + shear * ys[0], ys[0]), (x + shear * ys[-1], ys[-1])) for x in xs
    ]
    row_borders = [interpolate_polyline((xs[0], y), (xs[-1], y)) for y in ys]
    return Glyph("", np.concatenate(column_borders + row_borders), sample_log_uniform(rng, 0.008, 0.05))


def write_boxed_digits(rng: np.random.Generator, writer: Writer, length: int) -> list[Glyph]:
    """Write each digit in a separate box, as on a form, or in a cell of squared paper."""
    uniform = rng.uniform
    writer.limit_distortion()
    cells = [writer.write_text(digit) for digit in texts.generate_digits(rng, max(1, length // 2))]
    cell_width = max(np.ptp(cell[0].points[:, 0]) for cell in cells) + uniform(0.15, 1)
    is_squared_paper = cell_width < 1.35 and rng.random() < 0.5
    pitch = cell_width if is_squared_paper else cell_width + sample_choice(rng, {0: 2, uniform(0.1, 0.4): 1})
    glyphs = []
    for index, cell in enumerate(cells):
        glyphs += _position_in_cell(rng, cell, index * pitch, cell_width, "" if index else SPACE)
    if is_squared_paper:
        grid = _generate_grid(rng, cell_width, cell_width, (-3, len(cells) + 3), (-2, 3))
        return [*glyphs, grid._replace(opacity=uniform(0.1, 0.4))]

    top = -uniform(0.12, 0.85)
    bottom = 1 + uniform(0.12, 0.7)
    box = interpolate_polyline((0, top), (cell_width, top), (cell_width, bottom), (0, bottom), (0, top))
    empty_count_weights = {0: 2, 2: 1}
    leading_box_count = sample_choice(rng, empty_count_weights)
    trailing_box_count = sample_choice(rng, empty_count_weights)
    box_indices = range(-leading_box_count, len(cells) + trailing_box_count)
    boxes = np.concatenate([box + np.array([index * pitch, 0]) for index in box_indices])
    return [
        *glyphs,
        Glyph("", boxes, sample_log_uniform(rng, 0.008, 0.07), opacity=min(1, uniform(0.4, 1.5))),
    ]


def write_table_row(rng: np.random.Generator, writer: Writer, length: int) -> list[Glyph]:
    """Write one row of a table, with parts of the rows above and below it."""
    uniform = rng.uniform
    writer.limit_distortion()
    writer.character_gap = min(writer.character_gap, uniform(0.1, 0.4))
    max_digit_count = sample_choice(rng, {1: 5, 2: 3, 3: 2, 5: 1})
    is_filled_in = writer.mode == PRINT_FONT and rng.random() < 0.7  # print and handwriting, as in a sudoku
    cells = []
    for _ in range(max(1, round(length / (max_digit_count + 1.3)))):
        sign = "-" if max_digit_count > 1 and rng.random() < 0.08 else ""
        text = sign + texts.generate_digits(rng, int(rng.integers(1, max_digit_count + 1)))
        is_answer = is_filled_in and rng.random() < 0.5
        cells.append(write_filled_in_answer(rng, text) if is_answer else writer.write_text(text))

    max_text_width = max(right - left for left, _, right, _ in map(compute_bounding_box, cells))
    cell_width = max(max_text_width + sample_log_uniform(rng, 0.3, 2.2), 1.4)
    cell_height = uniform(1.55, 2.3) if is_filled_in else sample_log_uniform(rng, 1.3, 3.2)
    is_empty = rng.random(len(cells)) < sample_choice(rng, [0, 0.3])
    is_empty[rng.integers(len(cells))] = False
    glyphs = []
    for index in np.flatnonzero(~is_empty):
        glyphs += _position_in_cell(rng, cells[index], index * cell_width, cell_width, CELL_BORDER)

    is_single_row_allowed = max_digit_count > 1 or cell_height > 2.8  # or it would look like boxed digits
    neighbour_weights = {(1, 1): 5, (0, 1): 2, (1, 0): 2, (0, 0): is_single_row_allowed}
    upper_row_count, lower_row_count = sample_choice(rng, neighbour_weights)
    leading_column_count = sample_choice(rng, [0, 1])  # these columns are empty
    trailing_column_count = sample_choice(rng, [0, 1])
    column_range = -leading_column_count, len(cells) + trailing_column_count
    grid = _generate_grid(rng, cell_width, cell_height, column_range, (-upper_row_count, lower_row_count + 1))
    borders = [grid._replace(opacity=min(1, uniform(0.25, 1.4)))]
    if upper_row_count and lower_row_count and rng.random() < 0.4:  # one thicker border
        x = cell_width * rng.integers(len(cells))
        borders.append(Glyph("", interpolate_polyline((x, -3), (x, 4)), uniform(0.04, 0.1)))
    context_glyphs = [glyph._replace(separator="", is_in_line=False) for glyph in glyphs]
    dx = -leading_column_count * cell_width
    upper_row = [glyph.translate(dx, -cell_height) for glyph in context_glyphs] if upper_row_count else []
    lower_row = [glyph.translate(0, cell_height) for glyph in context_glyphs] if lower_row_count else []
    return glyphs + borders + upper_row + lower_row
