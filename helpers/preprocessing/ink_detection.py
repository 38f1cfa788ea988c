"""Separating ink from background, in either polarity and under uneven illumination."""

import math

from helpers.pictures import to_grey

import numpy as np
from PIL import Image
from scipy import ndimage

MAX_WORKING_PIXEL_COUNT = 600_000  # a larger image only takes longer
SUBSAMPLING_PIXEL_COUNT_THRESHOLD = 100_000  # above it, every second pixel suffices to measure the strokes
BLUR_SIGMA_PIXELS = 0.8  # suppresses sensor noise
FULL_BLUR_SIZE_PIXELS = 400  # an image with a shorter side gets proportionally less blur
NOISE_THRESHOLD = 0.04  # a smaller change of brightness is no evidence of a stroke

MAX_WINDOW_FRACTION = 0.6  # of the image size
MIN_WINDOW_PIXELS = 15  # thin strokes merge into wider blobs
MAX_RESIDUAL_EDGE_FRACTION = 0.1  # a window is wide enough if closing leaves this fraction of the edge energy

MIN_ILLUMINATION_FRACTION = 0.6  # of the brightest background; dividing by less only amplifies noise
NOISE_PERCENTILE = 30  # at least this percentage of an image is background, which shows the noise level
MIN_SIGNAL_TO_NOISE_RATIO = 2.8  # noise alone never reaches this multiple of its typical contrast

DESK_BRIGHTNESS_THRESHOLD = 0.75  # a desk has under this fraction of the paper's brightness
MIN_DESK_BORDER_FRACTION = 0.8  # it covers at least this fraction of the image border
DESK_MARGIN_DIVISOR = 5  # it lies in the outer fifth
DESK_NOISE_MULTIPLIER = 5  # its texture reaches this multiple of its median contrast

PADDING_PERCENTILE = 75  # of the background brightness, which is assumed beyond the border
BORDER_STROKE_THRESHOLD = 0.4  # a blob on the border with this fraction of the maximum ink may be a stroke
MIN_INTERIOR_INK_FRACTION = 0.3  # and it is one if this fraction of it is detected without that assumption


def shrink(picture: Image.Image) -> np.ndarray:
    """Return an image as greyscale floats in [0, 1], downsampled to at most about 600,000 pixels."""
    factor = math.ceil(math.sqrt(picture.width * picture.height / MAX_WORKING_PIXEL_COUNT))
    reduced_image = to_grey(picture).reduce(factor)
    grey = np.asarray(reduced_image, np.float32) / 255
    sigma = BLUR_SIGMA_PIXELS * min(*reduced_image.size, FULL_BLUR_SIZE_PIXELS) / FULL_BLUR_SIZE_PIXELS
    return ndimage.gaussian_filter(grey, sigma)


def find_ink(grey: np.ndarray) -> np.ndarray:
    """Return each pixel's contrast with the local background, from 0 to 1."""
    grey = _normalize_polarity(grey)
    window_size = _choose_window_size(grey)
    background = _estimate_background(grey, window_size)
    contrast = background - grey
    # Noise is symmetric, and the background estimate follows its peaks.
    noise_level = 2 * np.percentile(contrast, NOISE_PERCENTILE)
    if contrast.max() <= MIN_SIGNAL_TO_NOISE_RATIO * noise_level:
        return np.zeros_like(grey)

    noise_level = np.maximum(noise_level, _estimate_desk_noise(grey, background))
    # A shadow dims ink and background by the same factor.
    illumination = background.clip(min=max(MIN_ILLUMINATION_FRACTION * background.max(), NOISE_THRESHOLD))
    interior_ink = np.maximum(contrast - noise_level, 0) / illumination

    # That misses strokes that cross the border, so repeat it with the image padded by bright background.
    padding_value = float(np.percentile(background, PADDING_PERCENTILE))
    padded_background = _estimate_background(grey, window_size, padding_value)
    candidate_ink = np.maximum(padded_background - grey - noise_level, 0) / illumination
    return np.minimum(_add_border_strokes(interior_ink, candidate_ink), 1)


def _add_border_strokes(interior_ink: np.ndarray, candidate_ink: np.ndarray) -> np.ndarray:
    """A dark band along the border is a desk or a shadow, unless it continues an interior stroke."""
    blob_labels, _ = ndimage.label(candidate_ink > BORDER_STROKE_THRESHOLD * candidate_ink.max())
    interior_sums = np.bincount(blob_labels.ravel(), weights=interior_ink.ravel())  # one for each blob
    candidate_sums = np.bincount(blob_labels.ravel(), weights=candidate_ink.ravel())
    is_stroke = interior_sums > MIN_INTERIOR_INK_FRACTION * candidate_sums
    is_stroke[0] = False  # label 0 is the background
    return np.where(is_stroke[blob_labels], candidate_ink, interior_ink)


def _estimate_background(
    grey: np.ndarray, window_size: int, padding_value: float | None = None
) -> np.ndarray:
    """Remove dark features narrower than ``window_size`` by morphological closing. Wide shadows remain.

    The image is padded with ``padding_value``, or else with its nearest pixel.
    """
    radius = window_size // 2
    if padding_value is None:
        padded_image = np.pad(grey, radius, "edge")
    else:
        padded_image = np.pad(grey, radius, constant_values=padding_value)
    closed_image = ndimage.grey_closing(padded_image, 2 * radius + 1)
    return closed_image[radius:-radius, radius:-radius]


def _normalize_polarity(grey: np.ndarray) -> np.ndarray:
    """Return dark ink on a light background: invert if the light features are the longer, thinner ones."""
    stride = _choose_stride(grey)
    subsampled = grey[::stride, ::stride]
    background_level = _estimate_background_level(subsampled)
    dark_length = _measure_stroke_length(subsampled, background_level)
    light_length = _measure_stroke_length(1 - subsampled, 1 - background_level)
    return 1 - grey if light_length > dark_length else grey


def _measure_stroke_length(grey: np.ndarray, background_level: float) -> float:
    """Sum the lengths of the dark features, each in units of its own width."""
    length = 0.0
    previous_closing = grey
    for window_size in _list_window_sizes(grey):
        closing = _estimate_background(grey, window_size, background_level)
        features = np.maximum(closing - previous_closing - NOISE_THRESHOLD, 0)  # about window_size wide
        area = (features**2).sum()
        length += area / window_size**2
        previous_closing = closing
    return length


def _choose_window_size(grey: np.ndarray) -> int:
    """Return a window wider than the strokes: one whose closing removes nearly all sharp edges."""
    stride = _choose_stride(grey)
    subsampled = grey[::stride, ::stride]
    sizes = _list_window_sizes(subsampled)
    residual_energy = {size: _compute_edge_energy(_estimate_background(subsampled, size)) for size in sizes}
    removable_mask = residual_energy[sizes[-1]] == 0  # no window removes the edge of a desk
    max_energy = MAX_RESIDUAL_EDGE_FRACTION * _compute_edge_energy(subsampled)[removable_mask].sum()
    sufficient_sizes = [size for size in sizes if residual_energy[size][removable_mask].sum() <= max_energy]
    # Doubled, as strokes are wider where they intersect.
    return max(MIN_WINDOW_PIXELS, 2 * stride * sufficient_sizes[0])


def _compute_edge_energy(grey: np.ndarray) -> np.ndarray:
    dy = np.diff(grey, axis=0, append=grey[-1:])
    dx = np.diff(grey, axis=1, append=grey[:, -1:])
    squared_gradient = np.maximum(dy**2 + dx**2 - NOISE_THRESHOLD**2, 0)
    return squared_gradient**2  # so that a stroke's few sharp edges outweigh a shadow's many soft ones


def select_border_blobs(mask: np.ndarray) -> np.ndarray:
    """Keep the connected components of ``mask`` that touch the image border."""
    # A component that does not touch it is a hole in the complement.
    return ~ndimage.binary_fill_holes(~mask, np.ones((3, 3)))


def _estimate_background_level(grey: np.ndarray) -> float:
    """In a tight crop, thick strokes may cover most of the image but not its corners."""
    corners = [grey[0, 0], grey[0, -1], grey[-1, 0], grey[-1, -1]]
    return float(max(np.median(grey), np.median(corners)))


def _choose_stride(grey: np.ndarray) -> int:
    return 2 if grey.size > SUBSAMPLING_PIXEL_COUNT_THRESHOLD else 1


def _list_window_sizes(grey: np.ndarray) -> list[int]:
    """Return 3, 5, 9, 17... up to ``MAX_WINDOW_FRACTION`` of the image size."""
    max_size = MAX_WINDOW_FRACTION * math.sqrt(grey.size)
    sizes = [3]
    even_size = 4
    while even_size < max_size:
        sizes.append(even_size + 1)  # odd, so that it has a centre pixel
        even_size *= 2
    return sizes


def _estimate_desk_noise(grey: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Return the contrast of the desk's texture where a dark desk surrounds the sheet, and 0 elsewhere."""
    desk_mask = select_border_blobs(background < DESK_BRIGHTNESS_THRESHOLD * background.max())
    border = np.concatenate([desk_mask[0], desk_mask[-1], desk_mask[:, 0], desk_mask[:, -1]])
    if border.mean() < MIN_DESK_BORDER_FRACTION:
        return np.zeros_like(grey)  # at most a shadow
    height, width = grey.shape
    interior_rows = slice(height // DESK_MARGIN_DIVISOR, -height // DESK_MARGIN_DIVISOR)
    interior_columns = slice(width // DESK_MARGIN_DIVISOR, -width // DESK_MARGIN_DIVISOR)
    desk_mask[interior_rows, interior_columns] = False
    contrast = background - grey
    return DESK_NOISE_MULTIPLIER * np.median(contrast[desk_mask]) * desk_mask
