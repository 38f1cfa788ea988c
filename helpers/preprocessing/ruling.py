"""Erasing the ruling: the printed lines of lined and squared paper."""

from helpers.preprocessing.blobs import Blob, find_blobs, merge_blobs
from helpers.preprocessing.ink_detection import select_border_blobs

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

# Detecting lines.
MAX_SLOPE = 0.27  # 15 degrees
PIXELS_PER_SLOPE_STEP = 60  # a wider image needs more candidate slopes
BAND_COUNT = 64  # the columns are pooled into about this many bands
MIN_RUN_BAND_COUNT = 16  # a line is straight across this many of them
LINE_INK_THRESHOLD = 0.025
MIN_LINE_ASPECT_RATIO = 15  # length / thickness

# Selecting the printed lines.
MIN_GRID_LINE_COUNT = 4  # no row of digits has this many long parallel strokes
MIN_GRID_SPAN_FRACTION = 0.7  # of the sheet, for a line among that many
MIN_ISOLATED_SPAN_FRACTION = 0.95  # of the image, for a line among fewer

# Erasing them.
MIN_STROKE_TO_LINE_RATIO = 1.5  # a stroke has this multiple of the intensity of a line that it crosses
LINE_RESIDUE_THRESHOLD = 0.5  # ink under this fraction of the line intensity is the residue of a line
GAP_MARGIN_PIXELS = 4  # erasing a line leaves a gap in a stroke, this much wider than the line
STROKE_DILATION_SHAPE = (5, 3)  # in rows and columns; restores a stroke's faint edges
BORDER_FRAGMENT_THRESHOLD = 1.4  # at the border, ink under this multiple of the line intensity is a line


def erase_ruling(ink: np.ndarray) -> np.ndarray:
    """Erase thin straight lines that span the sheet, and keep the strokes that cross them."""
    # Vertical lines are detected and measured as the horizontal lines of the transposed image.
    horizontal_ink = _extract_horizontal_runs(ink)
    vertical_ink = _extract_horizontal_runs(ink.T)
    horizontal_lines, vertical_lines = _select_printed_lines(
        _find_thin_lines(horizontal_ink), _find_thin_lines(vertical_ink), *ink.shape
    )
    if not horizontal_lines and not vertical_lines:
        return ink

    ruling = _render_lines(horizontal_lines, horizontal_ink) + _render_lines(vertical_lines, vertical_ink).T
    line_intensity = np.median(ruling[ruling > 0])
    is_above_ruling = ink > MIN_STROKE_TO_LINE_RATIO * ndimage.maximum_filter(ruling, 3)
    stroke_mask = is_above_ruling & (ink > LINE_RESIDUE_THRESHOLD * line_intensity)

    # Close the gaps that the erased lines leave in the strokes.
    line_thickness = np.median([line.area / _get_length(line) for line in horizontal_lines + vertical_lines])
    gap_size = GAP_MARGIN_PIXELS + round(line_thickness)
    if horizontal_lines:
        stroke_mask = ndimage.grey_closing(stroke_mask, (gap_size, 1))
    if vertical_lines:
        stroke_mask = ndimage.grey_closing(stroke_mask, (1, gap_size))
    stroke_mask = ndimage.maximum_filter(stroke_mask, STROKE_DILATION_SHAPE)

    # Slanted lines are truncated at the image's corners, so they were not detected.
    fragment_mask = select_border_blobs(stroke_mask) & (ink < BORDER_FRAGMENT_THRESHOLD * line_intensity)
    return ink * (stroke_mask & ~fragment_mask)


def _render_lines(lines: list[Blob], ink: np.ndarray) -> np.ndarray:
    """Return an image of ``lines`` alone, each at a uniform intensity."""
    ruling = np.zeros_like(ink)
    for line in lines:
        column_maxima = ndimage.maximum(line.get_values(ink), line.columns, np.unique(line.columns))
        ruling[line.rows, line.columns] = np.median(column_maxima)  # robust to digits on the line
    return ruling


def _select_printed_lines(
    horizontal_lines: list[Blob], vertical_lines: list[Blob], height: int, width: int
) -> tuple[list[Blob], list[Blob]]:
    """Select the lines that are too long, or too numerous, to be parts of digits."""
    margin_lines = _filter_by_length(vertical_lines, MIN_ISOLATED_SPAN_FRACTION * height)
    if len(horizontal_lines) >= MIN_GRID_LINE_COUNT:
        sheet = merge_blobs(horizontal_lines)  # which need not fill the image
        row_lines = _filter_by_length(horizontal_lines, MIN_GRID_SPAN_FRACTION * (sheet.right - sheet.left))
        column_lines = _filter_by_length(vertical_lines, MIN_GRID_SPAN_FRACTION * (sheet.bottom - sheet.top))
        return row_lines, (column_lines if len(column_lines) >= MIN_GRID_LINE_COUNT else margin_lines)

    row_lines = _filter_by_length(horizontal_lines, MIN_ISOLATED_SPAN_FRACTION * width)
    # In a tight crop of one digit, the bar of a 7 or the stem of a 4 spans the image too.
    min_row_line_count = 1 if width >= height else 2
    if len(row_lines) >= min_row_line_count or len(margin_lines) >= MIN_GRID_LINE_COUNT:
        return row_lines, margin_lines
    return [], []


def _filter_by_length(lines: list[Blob], min_length: float) -> list[Blob]:
    return [line for line in lines if _get_length(line) >= min_length]


def _get_length(line: Blob) -> int:
    return line.right - line.left


def _find_thin_lines(ink: np.ndarray) -> list[Blob]:
    blobs = find_blobs(ink > LINE_INK_THRESHOLD)
    # A line's area is its length times its thickness.
    return [blob for blob in blobs if _get_length(blob) ** 2 > MIN_LINE_ASPECT_RATIO * blob.area]


def _extract_horizontal_runs(ink: np.ndarray) -> np.ndarray:
    """Keep only the ink in straight, nearly horizontal runs of at least a quarter of the image's width."""
    height, width = ink.shape
    band_width = max(1, width // BAND_COUNT)
    # From here on, the first axis is the band and the second is the row.
    band_starts = range(0, width, band_width)
    ink_by_band = np.maximum.reduceat(ink, band_starts, axis=1).T  # max pooling over each band
    ink_by_band = ndimage.maximum_filter(ink_by_band, (1, 3))  # a line may deviate by one row
    band_indices = np.arange(len(ink_by_band))[:, np.newaxis]
    run_length = len(ink_by_band) * MIN_RUN_BAND_COUNT // BAND_COUNT + 1

    line_ink = np.zeros_like(ink_by_band)
    max_slope_step = width // PIXELS_PER_SLOPE_STEP
    for slope_step in range(-max_slope_step, max_slope_step + 1):
        slope = slope_step * MAX_SLOPE / max(max_slope_step, 1)
        # Shear the image, so that lines of this slope become horizontal.
        row_offsets = np.rint(slope * band_width * band_indices).astype(int)
        rows = (np.arange(height) + row_offsets) % height
        run_ink = _keep_long_runs(ink_by_band[band_indices, rows], run_length)
        line_ink[band_indices, rows] = np.maximum(line_ink[band_indices, rows], run_ink)
    return line_ink.T.repeat(band_width, axis=1)[:, :width]


def _keep_long_runs(ink_by_band: np.ndarray, run_length: int) -> np.ndarray:
    """Keep the ink that continues through ``run_length`` bands: a morphological opening along each row."""
    run_minima = sliding_window_view(ink_by_band, run_length, axis=0).min(axis=-1)
    padded_minima = np.pad(run_minima, [(run_length - 1, run_length - 1), (0, 0)])
    return sliding_window_view(padded_minima, run_length, axis=0).max(axis=-1)
