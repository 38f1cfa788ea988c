"""Skew estimation, grouping glyphs into text lines, and extracting each line as a dewarped image.

(x, y) are page coordinates. (u, v) are deskewed coordinates: u runs along the text lines, and v downwards.
The skew is the angle from the x axis to the u axis, in radians.
"""

import math
from typing import NamedTuple

from mnist_book.reading.detection import Glyph
from mnist_book.reading.geometry import LINE_HEIGHT_PIXELS

import numpy as np
from PIL import Image
from scipy import ndimage

MAX_SKEW_RADIANS = math.radians(35)  # searched in both directions, in steps of one degree
VOTE_PSEUDOCOUNT = 0.5  # lets the prior dominate, or any two glyphs would define a skewed line
SKEW_PRIOR_WIDTH_RADIANS = 0.9  # of a Gaussian prior: a larger skew needs more votes
TRAILING_GLYPH_COUNT = 3  # the glyphs that are averaged for the position and height of a line's end
HEIGHT_QUANTILE = 0.75  # a line's height is this quantile of its glyphs' heights
# In glyph heights.
MIN_VOTING_HEIGHT_RATIO = 0.7  # of the shorter glyph to the taller, for a pair to vote on the skew
ALIGNMENT_SIGMA = 0.25  # the standard deviation of neighbouring centers from their line
MAX_VERTICAL_OFFSET = 0.6  # of a glyph's center from its line
VOTE_DECAY_DISTANCE = 2.0  # a pair's vote falls by a factor of e over this distance
MAX_VOTING_DISTANCE = 4 * VOTE_DECAY_DISTANCE
SMOOTHING_BANDWIDTH = 4.0  # a line's position and height change little over this distance
MAX_HEIGHT_RATIO = 2.2  # between glyphs of one line
END_PADDING = 2.0  # at each end of a line, for a symbol or a digit that was not detected

OVERSAMPLING_FACTOR = 1.3  # the resolution of the resized page, relative to that of the line image


class LineImage(NamedTuple):
    """A text line's greyscale pixels, the page (x, y) of each pixel, and the u of each column."""

    pixels: np.ndarray
    sampling_grid: np.ndarray
    column_positions: np.ndarray


def deskew_points(x: np.ndarray, y: np.ndarray, skew: float) -> np.ndarray:
    """Return the u and v of each point."""
    u = x * math.cos(skew) + y * math.sin(skew)
    v = y * math.cos(skew) - x * math.sin(skew)
    return np.array([u, v])


def deskew_centers(glyphs: list[Glyph], skew: float) -> np.ndarray:
    """Return the u and v of each glyph's center."""
    x = np.array([glyph.x for glyph in glyphs])
    y = np.array([glyph.y for glyph in glyphs])
    return deskew_points(x, y, skew)


def compute_glyph_distances(glyphs: list[Glyph], positions: np.ndarray, skew: float) -> np.ndarray:
    """Return the signed distance from each u in ``positions`` to each glyph's box, in glyph heights."""
    u, _ = deskew_centers(glyphs, skew)
    widths = np.array([glyph.width for glyph in glyphs])
    heights = np.array([glyph.height for glyph in glyphs])
    return (np.abs(np.subtract.outer(positions, u)) - widths / 2) / heights


def estimate_skew(glyphs: list[Glyph]) -> float:
    """Return the angle, in radians, at which the most pairs of neighbouring glyphs are aligned."""
    heights = np.array([glyph.height for glyph in glyphs])
    # Each of these matrices has an entry for every pair of glyphs.
    mean_heights = np.add.outer(heights, heights) / 2
    max_heights = np.maximum.outer(heights, heights)
    has_similar_height = np.minimum.outer(heights, heights) > MIN_VOTING_HEIGHT_RATIO * max_heights

    # The votes of distant or dissimilar pairs would be negligible.
    x, y = deskew_centers(glyphs, 0)
    dx = np.subtract.outer(x, x) / mean_heights
    dy = np.subtract.outer(y, y) / mean_heights
    voting_mask = np.triu(has_similar_height & (np.hypot(dx, dy) < MAX_VOTING_DISTANCE), 1)
    dx, dy = dx[voting_mask], dy[voting_mask]

    max_degrees = round(math.degrees(MAX_SKEW_RADIANS))
    angles = np.linspace(-MAX_SKEW_RADIANS, MAX_SKEW_RADIANS, 2 * max_degrees + 1)
    du = np.abs(np.outer(np.cos(angles), dx) + np.outer(np.sin(angles), dy))
    dv = np.outer(np.cos(angles), dy) - np.outer(np.sin(angles), dx)
    votes = np.exp(-((dv / ALIGNMENT_SIGMA) ** 2) / 2 - du / VOTE_DECAY_DISTANCE).sum(axis=1)
    prior = np.exp(-((angles / SKEW_PRIOR_WIDTH_RADIANS) ** 2))
    return float(angles[np.argmax((votes + VOTE_PSEUDOCOUNT) * prior)])


def group_into_lines(glyphs: list[Glyph], skew: float) -> list[list[Glyph]]:
    """From left to right, append each glyph to the nearest line of similar height and the same polarity."""
    u, v = deskew_centers(glyphs, skew)
    heights = np.array([glyph.height for glyph in glyphs])
    lines: list[list[int]] = []
    for index in np.argsort(u):
        distances = []
        for line in lines:
            trailing_indices = line[-TRAILING_GLYPH_COUNT:]
            min_height, max_height = sorted([heights[index], heights[trailing_indices].mean()])
            has_same_polarity = glyphs[index].is_dark == glyphs[line[0]].is_dark
            is_compatible = max_height < MAX_HEIGHT_RATIO * min_height and has_same_polarity
            vertical_offset = abs(v[index] - v[trailing_indices].mean()) / max_height
            distances.append(vertical_offset if is_compatible else math.inf)
        if lines and min(distances) < MAX_VERTICAL_OFFSET:
            lines[np.argmin(distances)].append(index)
        else:
            lines.append([index])
    return [[glyphs[index] for index in line] for line in lines]


def extract_line_image(page: Image.Image, glyphs: list[Glyph], skew: float, digit_height: float) -> LineImage:
    """Dewarp a text line, and scale its digits to ``digit_height`` pixels. The result has dark ink."""
    line_height = float(np.quantile([glyph.height for glyph in glyphs], HEIGHT_QUANTILE))
    u, centerline, local_heights = _fit_centerline(glyphs, skew, line_height, digit_height)
    row_offsets = np.arange(LINE_HEIGHT_PIXELS) - (LINE_HEIGHT_PIXELS - 1) / 2
    v = centerline + np.outer(row_offsets, local_heights / digit_height)
    sampling_grid = deskew_points(u, v, -skew)  # the inverse rotation, to page coordinates

    # Downsample first, or aliasing could drop a thin stroke.
    scale = min(1, OVERSAMPLING_FACTOR * digit_height / line_height)
    pixels = _sample_pixels(page, sampling_grid, scale, margin=line_height)
    return LineImage(pixels if glyphs[0].is_dark else 1 - pixels, sampling_grid, u)


def _fit_centerline(
    glyphs: list[Glyph], skew: float, line_height: float, digit_height: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return, for each column of the line image, its u, the centerline's v, and the local glyph height."""
    u, v = deskew_centers(glyphs, skew)
    heights = np.array([glyph.height for glyph in glyphs])
    widths = np.array([glyph.width for glyph in glyphs])
    start = (u - widths / 2).min() - END_PADDING * line_height
    end = (u + widths / 2).max() + END_PADDING * line_height
    sample_positions = np.arange(start, end, line_height / digit_height)

    # Kernel smoothing, in which small zeros and short letters have less weight than full-height digits.
    distances = np.subtract.outer(sample_positions, u) / (SMOOTHING_BANDWIDTH * line_height)
    weights = np.minimum(heights, line_height) ** 2 / (1 + distances**4)
    centerline = weights @ v / weights.sum(axis=1)
    local_heights = weights @ heights / weights.sum(axis=1)

    # The spacing of the columns is proportional to the local glyph height.
    sample_columns = np.cumsum(line_height / local_heights)
    columns = np.arange(sample_columns[0], sample_columns[-1])
    return (
        np.interp(columns, sample_columns, sample_positions),
        np.interp(columns, sample_columns, centerline),
        np.interp(columns, sample_columns, local_heights),
    )


def _sample_pixels(page: Image.Image, sampling_grid: np.ndarray, scale: float, margin: float) -> np.ndarray:
    """Resize ``page`` by ``scale``, and interpolate it at ``sampling_grid``. A point outside it gives NaN."""
    x, y = sampling_grid
    top_left = np.clip([x.min() - margin, y.min() - margin], 0, page.size)
    bottom_right = np.clip([x.max() + margin, y.max() + margin], 0, page.size)
    crop_size = bottom_right - top_left
    scaled_size = np.ceil(crop_size * scale).astype(int)
    crop = page.resize(scaled_size.tolist(), Image.Resampling.BICUBIC, (*top_left, *bottom_right))

    columns = (x - top_left[0]) * scaled_size[0] / crop_size[0] - 0.5  # pixel centers are at half-integers
    rows = (y - top_left[1]) * scaled_size[1] / crop_size[1] - 0.5
    is_in_bounds = (x >= 0) & (x <= page.width) & (y >= 0) & (y <= page.height)
    coordinates = [rows[is_in_bounds], columns[is_in_bounds]]
    pixels = np.full(x.shape, np.nan, np.float32)
    pixels[is_in_bounds] = ndimage.map_coordinates(crop, coordinates, order=1, mode="nearest")
    return pixels
