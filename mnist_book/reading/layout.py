"""Layout analysis: recognizing a page's text lines, and merging them into rows in reading order."""

from mnist_book.reading.detection import Glyph, compute_all_false_probability
from mnist_book.reading.fraction_bars import insert_fraction_bars
from mnist_book.reading.geometry import CELL_BORDER, SPACE
from mnist_book.reading.line_segmentation import (
    deskew_centers,
    deskew_points,
    estimate_skew,
    group_into_lines,
)
from mnist_book.reading.recognition import Number, RecognizedLine

import numpy as np
from PIL import Image

MIN_VERTICAL_OVERLAP = 0.58  # of two numbers in one row, as a fraction of the shorter one's height
MAX_ROW_SLOPE = 0.1  # the vertical drift that is tolerated per unit of horizontal gap


def recognize_rows(page: Image.Image, glyphs: list[Glyph]) -> tuple[list[list[Number]], float]:
    """Return each row's numbers, top row first, and the probability that no line is a false positive."""
    skew = estimate_skew(glyphs)
    lines = _recognize_lines(page, glyphs, skew)
    is_table = sum(CELL_BORDER in line.text or line.text.count(SPACE) > 2 for line in lines) > 1
    rows: list[list[Number]] = []
    probability = 1.0
    for line in lines:
        numbers = line.split_numbers(is_table)
        if not numbers:
            continue
        probability *= 1 - compute_all_false_probability(line.glyphs)
        # Numbers that differ in size, polarity or baseline are separate text lines, but may be in one row.
        if rows and _is_same_row(rows[-1], numbers, skew):
            rows[-1] = sorted(rows[-1] + numbers, key=lambda number: _compute_deskewed_box(number, skew))
        else:
            rows.append(numbers)
    return rows if is_table else list(insert_fraction_bars(page, rows, glyphs)), probability


def _recognize_lines(page: Image.Image, glyphs: list[Glyph], skew: float) -> list[RecognizedLine]:
    lines: list[RecognizedLine] = []
    for line_glyphs in sorted(group_into_lines(glyphs, skew), key=_sum_heights, reverse=True):
        # A small symbol can be grouped as a line of its own, although a longer line has recognized it.
        if not any(line.has_recognized(line_glyphs) for line in lines):
            lines.append(RecognizedLine(page, line_glyphs, skew))
    return sorted(lines, key=lambda line: deskew_centers(line.glyphs, skew)[1].mean())


def _sum_heights(glyphs: list[Glyph]) -> float:
    return sum(glyph.height for glyph in glyphs)


def _compute_deskewed_box(number: Number, skew: float) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of ``number`` in deskewed coordinates."""
    x, y = number.corners.T
    u, v = deskew_points(x, y, skew)
    return u.min(), v.min(), u.max(), v.max()


def _is_same_row(first_numbers: list[Number], second_numbers: list[Number], skew: float) -> bool:
    """Return whether the closest pair of numbers is disjoint horizontally and overlaps vertically."""
    box_pairs = [
        np.transpose([_compute_deskewed_box(first, skew), _compute_deskewed_box(second, skew)])
        for first in first_numbers
        for second in second_numbers
    ]
    lefts, tops, rights, bottoms = min(box_pairs, key=lambda pair: pair[0].max() - pair[2].min())
    gap = lefts.max() - rights.min()
    vertical_overlap = bottoms.min() - tops.max()
    min_overlap = MIN_VERTICAL_OVERLAP * (bottoms - tops).min()
    is_disjoint = gap > -vertical_overlap / 2  # the boxes' margins may overlap
    return is_disjoint and vertical_overlap + MAX_ROW_SLOPE * gap > min_overlap
