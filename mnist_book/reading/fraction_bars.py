"""Fraction bar detection. Neither model has a class for one, so 3 over 4 would be read as two numbers."""

from collections.abc import Iterator

from mnist_book.reading.detection import Glyph
from mnist_book.reading.line_prediction import TILE_SIZE_PIXELS
from mnist_book.reading.recognition import Number

import numpy as np
from PIL import Image
from scipy import ndimage

MIN_ASPECT_RATIO = 3  # a bar's width over its height
INK_THRESHOLD = 0.4  # as a fraction of the maximum ink intensity in the search region
END_WINDOW_PIXELS = 7  # past each end of a bar, this window must be background
# In digit heights.
MIN_CLEARANCE = 0.5  # from a bar to the centers of the digits above and below it
MAX_DIGIT_DISTANCE = 3.0  # between those two centers
MAX_OVERHANG = 1.4  # of a bar past its numbers; a ruled line extends further

OPERATORS = "+", "-", "*"


def insert_fraction_bars(
    page: Image.Image, rows: list[list[Number]], glyphs: list[Glyph]
) -> Iterator[list[Number]]:
    """Yield ``rows``, and after each row that has numerators an extra row with a "?" for each bar."""
    for index, row in enumerate(rows):
        yield row
        if index > 0 and row[0].text.startswith(OPERATORS):  # the rule of a column sum is not a fraction bar
            continue
        next_rows = rows[index + 1 : index + 3]
        pairs = [(upper, lower) for upper in row for lower in _find_numbers_below(upper, next_rows)]
        bars = [bar for pair in pairs if (bar := _find_bar_between(page, *pair, glyphs))]
        if bars:
            yield bars


def _find_numbers_below(upper: Number, rows: list[list[Number]]) -> list[Number]:
    """Return the numbers that overlap ``upper`` horizontally, from the first of ``rows`` that has any."""
    left, _, right, _ = upper.box
    for row in rows:
        if overlapping := [lower for lower in row if lower.box[0] < right and left < lower.box[2]]:
            return overlapping
    return []


def _find_bar_between(page: Image.Image, upper: Number, lower: Number, glyphs: list[Glyph]) -> Number | None:
    lefts, _, rights, _ = zip(upper.box, lower.box, strict=True)
    center_x = (max(lefts) + min(rights)) / 2
    numerator, denominator = (_find_nearest_glyph(glyphs, number, center_x) for number in (upper, lower))
    digit_height = numerator.height
    if not 2 * MIN_CLEARANCE * digit_height < denominator.y - numerator.y < MAX_DIGIT_DISTANCE * digit_height:
        return None
    overhang = MAX_OVERHANG * digit_height
    search_region = [[min(lefts) - overhang, numerator.y], [max(rights) + overhang, denominator.y]]
    (left, top), (right, bottom) = np.clip(search_region, 0, page.size).astype(int).tolist()
    pixels = np.asarray(page.crop((left, top, right, bottom))) * (1 if numerator.is_dark else -1)
    ink = ndimage.grey_closing(pixels, int(digit_height / 2)) - pixels  # the black top-hat transform
    components, _ = ndimage.label(ink > INK_THRESHOLD * ink.max(), np.ones((3, 3)))

    min_y = numerator.y + MIN_CLEARANCE * digit_height
    max_y = denominator.y - MIN_CLEARANCE * denominator.height
    for y_slice, x_slice in ndimage.find_objects(components):
        x = left + np.array([x_slice.start, x_slice.stop])
        y = top + np.array([y_slice.start, y_slice.stop])
        is_elongated = np.ptp(x) > MIN_ASPECT_RATIO * np.ptp(y)
        is_spanning = x[0] < min(numerator.x, denominator.x) and max(numerator.x, denominator.x) < x[1]
        is_between = min_y < y.mean() < max_y
        if is_elongated and is_spanning and is_between and _has_two_endpoints(ink, y_slice, x_slice):
            corners = np.column_stack([x[[0, 1, 1, 0]], y[[0, 0, 1, 1]]])
            return Number("?", 0.0, corners, np.zeros((1, TILE_SIZE_PIXELS, TILE_SIZE_PIXELS), np.uint8))
    return None


def _has_two_endpoints(ink: np.ndarray, y_slice: slice, x_slice: slice) -> bool:
    """Return whether a stroke terminates on both sides. A ruled line continues, possibly fainter."""
    profile = ink[max(y_slice.start - 1, 0) : y_slice.stop + 1].max(axis=0)
    left_window = profile[: x_slice.start][-END_WINDOW_PIXELS:]
    right_window = profile[x_slice.stop :][:END_WINDOW_PIXELS]
    stroke_intensity = np.median(profile[x_slice])
    return all(
        len(window) == END_WINDOW_PIXELS and np.median(window) < INK_THRESHOLD * stroke_intensity
        for window in (left_window, right_window)
    )


def _find_nearest_glyph(glyphs: list[Glyph], number: Number, x: float) -> Glyph:
    """Return the glyph in the box of ``number`` that is horizontally nearest to ``x``."""
    left, top, right, bottom = number.box
    glyphs_in_box = [glyph for glyph in glyphs if left <= glyph.x <= right and top <= glyph.y <= bottom]
    return min(glyphs_in_box or glyphs, key=lambda glyph: abs(glyph.x - x))
