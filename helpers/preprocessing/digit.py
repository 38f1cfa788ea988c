"""Normalizing the ink of one digit to MNIST's size, stroke width and position.

Ink is a 2-D float array, 0 for background and 1 for full intensity.
The drawing pad implements this module in JavaScript, and a test asserts that the two agree.
"""

import math

import numpy as np
from scipy import ndimage

IMAGE_SIZE = 28  # of MNIST's images
BOX_SIZE = 20  # of the square that MNIST's digits fit in
CROP_THRESHOLD = 0.2  # ink below this fraction of the maximum does not widen the crop
WORKING_SIZE = 60  # strokes are measured and adjusted at three times their final size
MIN_STROKE_WIDTH_FRACTION = 0.13  # of the digit's longer side
MAX_STROKE_WIDTH_FRACTION = 0.2


def crop(ink: np.ndarray) -> np.ndarray:
    """Remove the empty margins."""
    rows, columns = np.nonzero(ink > CROP_THRESHOLD * ink.max())
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def fit_box(ink: np.ndarray, side: int = BOX_SIZE) -> np.ndarray:
    """Resize the longer side to ``side`` by area averaging, keeping the aspect ratio."""
    height, width = ink.shape
    longer_side = max(height, width)
    new_height = max(1, _round_half_up(height * side / longer_side))
    new_width = max(1, _round_half_up(width * side / longer_side))
    return _compute_resize_weights(new_height, height) @ ink @ _compute_resize_weights(new_width, width).T


def _compute_resize_weights(new_size: int, old_size: int) -> np.ndarray:
    """Return, along one axis, the fraction of each new pixel (row) that each old pixel (column) covers."""
    edges = np.arange(new_size + 1)[:, np.newaxis] * old_size / new_size  # of the new pixels, in old pixels
    fraction_before_edge = np.clip(edges - np.arange(old_size), 0, 1)
    fraction_between_edges = np.diff(fraction_before_edge, axis=0)
    return fraction_between_edges * new_size / old_size


def _round_half_up(number: float) -> int:
    """Round as JavaScript does. Python's ``round`` rounds half to even."""
    return math.floor(number + 0.5)


def stroke_width(ink: np.ndarray) -> float:
    """Return the mean width of the strokes in pixels: their area divided by half of their perimeter."""
    padded_ink = np.pad(ink, 1)
    dy = padded_ink[1:, :-1] - padded_ink[:-1, :-1]
    dx = padded_ink[:-1, 1:] - padded_ink[:-1, :-1]
    perimeter = np.hypot(dy, dx).sum()
    return float(2 * ink.sum() / perimeter)


def even_strokes(ink: np.ndarray) -> np.ndarray:
    """Dilate or erode the strokes of a cropped digit until they are as wide as MNIST's."""
    ink = fit_box(ink, WORKING_SIZE)
    # Downsampling lowers the intensity of a thin stroke, so normalize the typical intensity to 1.
    typical_intensity = (ink**2).sum() / ink.sum()  # a weighted mean, in which background has no weight
    ink = np.minimum(ink / typical_intensity, 1)
    width = stroke_width(ink) / WORKING_SIZE
    target_width = min(max(width, MIN_STROKE_WIDTH_FRACTION), MAX_STROKE_WIDTH_FRACTION)
    # The digit grows with its strokes, so solve (stroke + 2 radius) / (side + 2 radius) = target_width.
    radius = WORKING_SIZE * abs(target_width - width) / (1 - target_width) / 2

    # Dilation gives each pixel the maximum within that radius, and erosion the minimum.
    padding = math.floor(radius)
    y, x = np.ogrid[-padding : padding + 1, -padding : padding + 1]
    disc = x**2 + y**2 <= radius**2
    apply_filter = ndimage.maximum_filter if target_width > width else ndimage.minimum_filter
    return crop(apply_filter(np.pad(ink, padding), footprint=disc, mode="constant"))


def centre(ink: np.ndarray, side: int = IMAGE_SIZE) -> np.ndarray:
    """Paste a fitted digit into a square, with its centre of mass as near the middle as fits.

    In 28×28, the middle is row 14, column 14.
    """
    height, width = ink.shape
    centroid_row, centroid_column = ndimage.center_of_mass(ink)
    top = _round_offset(side / 2 - centroid_row, max_offset=side - height)
    left = _round_offset(side / 2 - centroid_column, max_offset=side - width)
    image = np.zeros((side, side))
    image[top : top + height, left : left + width] = ink
    return image


def _round_offset(offset: float, max_offset: int) -> int:
    # With 0.5, a symmetric digit would tie, and floating-point error would decide.
    rounded_offset = math.floor(offset + 0.499)
    return min(max(rounded_offset, 0), max_offset)


def to_mnist(ink: np.ndarray, side: int = IMAGE_SIZE) -> np.ndarray:
    """Convert the ink of one digit to a uint8 square in MNIST's style. No ink gives all zeros."""
    if not ink.any():
        return np.zeros((side, side), np.uint8)
    box_size = _round_half_up(side * BOX_SIZE / IMAGE_SIZE)
    image = centre(fit_box(even_strokes(crop(ink)), box_size), side)
    return np.floor(255 * image / image.max() + 0.5).astype(np.uint8)
