"""Segmenting one row of ink into digits."""

from itertools import combinations, pairwise, permutations

from helpers.preprocessing.blobs import Blob, find_blobs, merge_blobs
from helpers.preprocessing.digit import stroke_width

import numpy as np
from scipy import ndimage

# Detecting blobs, by hysteresis thresholding.
MAX_BLOB_COUNT = 100  # more would be slow to merge, and is not a row of digits
MIN_INK_CONTRAST = 0.04
WEAK_INK_THRESHOLD = 0.25  # a blob ends at this fraction of the maximum ink
STRONG_INK_THRESHOLD = 0.4  # and must reach this fraction somewhere
MIN_BLOB_AREA_FRACTION = 0.02  # of the largest blob's area
FULL_INK_QUANTILE = 0.75  # of a blob, so that one dark spot does not set its scale

# Merging the blobs of one digit.
MIN_RELATIVE_HEIGHT = 0.4  # a blob under this fraction of its neighbour's height is not a separate digit
MAX_BAR_GAP_FRACTION = 0.3  # of the height: the gap between the bar of a 5 and its body
MAX_STROKE_GAP_FRACTION = 0.12  # of the height: the gap between the strokes of a 4
MIN_NEIGHBOUR_OVERLAP_FRACTION = 0.7  # of the height, for adjacent digits
MAX_MERGED_ASPECT_RATIO = 0.9  # width / height

# Rejecting blobs that are not digits.
MIN_DIGIT_SIZE_IN_STROKE_WIDTHS = 2.6
MIN_DIGIT_HEIGHT_PIXELS = 7
MIN_DIGIT_HEIGHT_FRACTION = 1 / 50  # of the image's shorter side
MAX_DIGIT_ASPECT_RATIO = 4  # width / height
MIN_SHADOW_WIDTH_FRACTION = 0.1  # of the image's longer side
MIN_SHADOW_WIDTH_PIXELS = 12
MAX_SHADOW_LENGTH_RATIO = 1.5  # to the diagonal of its bounding box

# Reporting residual ink that would otherwise be dropped silently.
MIN_RESIDUAL_INTENSITY = 0.2  # a residual blob may be a digit if it has this fraction of the maximum ink
MIN_RESIDUAL_HEIGHT_FRACTION = 0.25  # and this fraction of the digits' height
MIN_PUNCTUATION_INTENSITY = 0.7  # a dot or a dash with this fraction of the maximum ink was written
HALO_PIXELS = 5  # the blur around a stroke


def split_digits(ink: np.ndarray) -> list[np.ndarray]:
    """Return the ink of each digit, left to right, without specks.

    Raises:
        ValueError: if there is no writing, or more than one row, or a digit, point or sign would be dropped.
    """
    return [extract_blob(digit, ink) for digit in find_digit_blobs(ink)]


def find_digit_blobs(ink: np.ndarray) -> list[Blob]:
    blobs = _find_ink_blobs(ink)
    if len(blobs) > MAX_BLOB_COUNT:
        raise ValueError(f"expected one row of at most {MAX_BLOB_COUNT} glyphs, got {len(blobs):,}")
    for outer, inner in permutations(blobs, 2):
        if outer.contains_box(inner) and _is_digit_candidate(inner, ink):
            raise ValueError("one glyph lies inside another, such as a frame, and would be dropped")

    blobs = [blob for blob in _merge_digit_parts(blobs) if _is_digit_candidate(blob, ink)]
    if not blobs:
        raise ValueError("no writing found: the page looks blank")
    dominant_blob = max(blobs, key=lambda blob: blob.get_values(ink).sum())
    digits = [blob for blob in blobs if blob.height > MIN_RELATIVE_HEIGHT * dominant_blob.height]
    digits.sort(key=lambda blob: blob.columns.mean())

    for left, right in pairwise(digits):
        is_stacked = left.compute_vertical_overlap(right) < 0 and left.compute_horizontal_overlap(right) > 0
        if is_stacked:
            raise ValueError("the writing is not in one row")
    _validate_residual_ink(ink, digits)
    return digits


def _find_ink_blobs(ink: np.ndarray) -> list[Blob]:
    """Return the connected components that contain strong ink and are larger than specks."""
    max_ink = ink.max()
    strong_threshold = max(STRONG_INK_THRESHOLD * max_ink, MIN_INK_CONTRAST)
    weak_blobs = find_blobs(ink > WEAK_INK_THRESHOLD * max_ink)
    blobs = [blob for blob in weak_blobs if blob.get_values(ink).max() > strong_threshold]
    max_area = max((blob.area for blob in blobs), default=0)
    return [blob for blob in blobs if blob.area > MIN_BLOB_AREA_FRACTION * max_area]


def _merge_digit_parts(blobs: list[Blob]) -> list[Blob]:
    """Merge blobs that are parts of one digit, the closest pair first."""
    while True:
        pairs = [(a, b) for a, b in combinations(blobs, 2) if _is_same_digit(a, b)]
        if not pairs:
            return blobs
        first, second = min(pairs, key=lambda pair: Blob.compute_gap(*pair))
        blobs[blobs.index(first)] = merge_blobs([first, second])
        blobs.remove(second)


def _is_same_digit(a: Blob, b: Blob) -> bool:
    merged_height = a.height + b.height - a.compute_vertical_overlap(b)
    merged_width = a.width + b.width - a.compute_horizontal_overlap(b)
    gap = a.compute_gap(b)
    shorter, taller = sorted([a, b], key=lambda blob: blob.height)

    is_bar_or_dot = shorter.height < MIN_RELATIVE_HEIGHT * max(taller.height, shorter.width)
    if not is_bar_or_dot:
        is_neighbour = a.compute_vertical_overlap(b) >= MIN_NEIGHBOUR_OVERLAP_FRACTION * merged_height
        is_close = gap < MAX_STROKE_GAP_FRACTION * merged_height
        is_narrow = merged_width < MAX_MERGED_ASPECT_RATIO * merged_height
        return not is_neighbour and is_close and is_narrow

    size = max(taller.height, taller.width)
    is_at_top = shorter.rows.mean() < taller.top + MAX_BAR_GAP_FRACTION * merged_height
    if is_at_top:  # as the bar of a 5 is
        return gap < MAX_BAR_GAP_FRACTION * size
    has_horizontal_overlap = a.compute_horizontal_overlap(b) > 0  # a point or a dash has none
    return has_horizontal_overlap and gap < MAX_STROKE_GAP_FRACTION * size


def _is_digit_candidate(blob: Blob, ink: np.ndarray) -> bool:
    """Return False for a dot, a dash, a speck or a shadow."""
    blob_ink = extract_blob(blob, ink)
    is_dot = max(blob.height, blob.width) < MIN_DIGIT_SIZE_IN_STROKE_WIDTHS * stroke_width(blob_ink)
    is_dash = blob.width > MAX_DIGIT_ASPECT_RATIO * blob.height
    is_too_small = blob.height < max(MIN_DIGIT_HEIGHT_PIXELS, MIN_DIGIT_HEIGHT_FRACTION * min(ink.shape))
    return not (is_dot or is_dash or is_too_small or _is_shadow(blob, blob_ink, ink))


def _is_shadow(blob: Blob, blob_ink: np.ndarray, ink: np.ndarray) -> bool:
    """A shadow is a wide, straight band between opposite borders of the image."""
    band_width = stroke_width(np.ceil(blob_ink))
    is_wide = band_width > max(MIN_SHADOW_WIDTH_PIXELS, MIN_SHADOW_WIDTH_FRACTION * max(ink.shape))
    is_straight = blob.area < MAX_SHADOW_LENGTH_RATIO * band_width * np.hypot(blob.height, blob.width)
    is_full_height = blob.height == ink.shape[0]
    is_full_width = blob.width == ink.shape[1]
    return is_wide and is_straight and is_full_height != is_full_width  # a tightly cropped digit is both


def _validate_residual_ink(ink: np.ndarray, digits: list[Blob]) -> None:
    """Erase ``digits``, and raise ``ValueError`` if a glyph remains in their row."""
    row = merge_blobs(digits)
    digit_mask = np.zeros(ink.shape, bool)
    digit_mask[row.rows, row.columns] = True
    residual_ink = np.where(ndimage.maximum_filter(digit_mask, HALO_PIXELS), 0, ink)
    min_height = min(digit.height for digit in digits)

    for blob in _find_ink_blobs(residual_ink):
        intensity = blob.get_values(residual_ink).max() / ink.max()
        is_in_row = blob.compute_vertical_overlap(row) > 0
        is_digit_part = any(blob.compute_gap(digit) < HALO_PIXELS for digit in digits)
        if not is_in_row or is_digit_part or intensity < MIN_RESIDUAL_INTENSITY:
            continue
        if (
            _is_digit_candidate(blob, residual_ink)
            and blob.height > MIN_RESIDUAL_HEIGHT_FRACTION * min_height
        ):
            raise ValueError("a glyph is much fainter or smaller than the rest, and would be dropped")
        is_near_row = blob.compute_horizontal_overlap(row) > -min_height
        is_before_row_end = blob.columns.mean() < row.right  # after the last digit, it changes no number
        if intensity > MIN_PUNCTUATION_INTENSITY and is_near_row and is_before_row_end:
            raise ValueError("the row contains a point or a dash, which would be dropped")


def extract_blob(blob: Blob, ink: np.ndarray) -> np.ndarray:
    """Return the blob's own ink, cropped to its bounding box and normalized to full intensity."""
    values = blob.get_values(ink)
    blob_ink = np.zeros((blob.height, blob.width))
    blob_ink[blob.rows - blob.top, blob.columns - blob.left] = values
    return np.minimum(blob_ink / np.quantile(values, FULL_INK_QUANTILE), 1)
