"""Detecting the glyphs on a page: digits, letters and scribbles, at any scale and in either polarity."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from mnist_book.reading.contrast import CONTRAST_EPSILON, normalize_local_contrast
from mnist_book.reading.geometry import (
    BLOCK_SIZE_PIXELS,
    CELLS_PER_BLOCK_SIDE,
    MIN_GLYPH_HEIGHT_PIXELS,
    compute_cell_centers,
    decode_boxes,
)
from mnist_book.reading.inference import run_model

import numpy as np
from PIL import Image
from scipy.special import expit, logit

# The detector covers a narrow range of glyph heights, so it runs on each level of an image pyramid.
MAX_PYRAMID_PIXELS = 1_300_000  # in the largest level
PYRAMID_SCALE_FACTOR = 1.6  # between the sides of consecutive levels
PADDING_PIXELS = 3 * BLOCK_SIZE_PIXELS  # around each level, for glyphs at the border

DETECTION_THRESHOLD = 0.1  # a detection with a lower probability is discarded
UNDERSIZED_LOGIT_PENALTY = 2.0  # specks and texture can resemble a very small glyph
NMS_OVERLAP_THRESHOLD = 0.6  # the intersection of two boxes over the area of the smaller one

# Outliers are penalized relative to the reference glyphs: those with the page's highest saliency.
MAX_SALIENCY_LOGIT = 7  # a higher logit adds no saliency
REFERENCE_SALIENCY_TOLERANCE = 1  # in logits below the highest saliency
MAX_CONTRAST_RATIO = 2.0  # a glyph whose contrast is lower by up to this factor is not penalized
MAX_HEIGHT_RATIO = 1.5  # nor is one that is taller or shorter by up to this factor
PENALTY_PER_LOG_RATIO = 4.0  # in logits, for each factor of e beyond those ratios
MAX_STYLE_PENALTY = 4.0  # for height and polarity together, since a heading may differ in both
THUMBNAIL_SIZE_PIXELS = 16  # a glyph is resized to this to measure its contrast

# One grid cell's prediction, in page pixels. Pairs are (x, y) and (width, height).
DETECTION_DTYPE = np.dtype([("center", float, 2), ("size", float, 2), ("logit", float), ("is_dark", bool)])


class Glyph(NamedTuple):
    """A detected glyph: its center and size in page pixels, its probability, and its polarity."""

    x: float
    y: float
    width: float
    height: float
    probability: float
    is_dark: bool


def detect_glyphs(page: Image.Image) -> list[Glyph]:
    """Return the glyphs in a floating-point image, in descending order of the detector's logit."""
    detections = _suppress_non_maxima(_detect_multiscale(page))
    if len(detections) == 0:
        return []
    probabilities = expit(detections["logit"] - _compute_outlier_penalties(page, detections))
    glyphs = []
    for detection, probability in zip(detections, probabilities.tolist(), strict=True):
        x, y = detection["center"].tolist()
        width, height = detection["size"].tolist()
        if probability > DETECTION_THRESHOLD:
            glyphs.append(Glyph(x, y, width, height, probability, bool(detection["is_dark"])))
    return glyphs


def compute_all_false_probability(glyphs: list[Glyph]) -> float:
    """Return the probability that every one of ``glyphs`` is a false positive."""
    return math.prod(1 - glyph.probability for glyph in glyphs)


def build_pyramid(page: Image.Image) -> Iterator[Image.Image]:
    scale = min(PYRAMID_SCALE_FACTOR, math.sqrt(MAX_PYRAMID_PIXELS / (page.width * page.height)))
    level = page
    while round(page.height * scale) >= MIN_GLYPH_HEIGHT_PIXELS:
        source = page if level.height > page.height else level  # the smaller one is faster to resize
        size = (math.ceil(page.width * scale), round(page.height * scale))
        level = source.resize(size, Image.Resampling.BICUBIC)
        yield level
        scale /= PYRAMID_SCALE_FACTOR


def _detect_multiscale(page: Image.Image) -> np.ndarray:
    level_detections = [np.zeros(0, DETECTION_DTYPE)]
    for level_index, level in enumerate(build_pyramid(page)):
        contrast = normalize_local_contrast(np.asarray(level))
        alignment_padding = [-length % BLOCK_SIZE_PIXELS for length in contrast.shape]
        pad_widths = [(PADDING_PIXELS, PADDING_PIXELS + padding) for padding in alignment_padding]
        contrast = np.pad(contrast, pad_widths)
        scale = np.divide(page.size, level.size)
        dark_detections = _run_detector(contrast, scale, is_dark=True)
        light_detections = _run_detector(-contrast, scale, is_dark=False)
        detections = np.concatenate([dark_detections, light_detections])
        is_undersized = detections["size"][:, 1] < MIN_GLYPH_HEIGHT_PIXELS * scale[1]
        detections["logit"] -= UNDERSIZED_LOGIT_PENALTY * is_undersized
        # Only the largest level keeps undersized glyphs. For any other, a larger level resolves them better.
        level_detections.append(detections[~is_undersized] if level_index else detections)
    return np.concatenate(level_detections)


def _run_detector(contrast: np.ndarray, scale: np.ndarray, is_dark: bool) -> np.ndarray:
    """Return a detection for each grid cell whose probability exceeds ``DETECTION_THRESHOLD``."""
    outputs = run_model("detector", contrast)
    height, width, _ = outputs.shape
    row_count, column_count = height * CELLS_PER_BLOCK_SIDE, width * CELLS_PER_BLOCK_SIDE
    blocks = outputs.reshape(height, width, CELLS_PER_BLOCK_SIDE, CELLS_PER_BLOCK_SIDE, -1)
    cells = blocks.swapaxes(1, 2).reshape(row_count, column_count, -1)
    logits, box_parameters = cells[..., 0], cells[..., 1:]
    candidate_mask = logits > logit(DETECTION_THRESHOLD)
    offsets, sizes = decode_boxes(box_parameters[candidate_mask])

    detections = np.zeros(candidate_mask.sum(), DETECTION_DTYPE)
    detections["center"] = (compute_cell_centers(candidate_mask) - PADDING_PIXELS + offsets) * scale
    detections["size"] = sizes * scale
    detections["logit"] = logits[candidate_mask]
    detections["is_dark"] = is_dark
    return detections


def _suppress_non_maxima(detections: np.ndarray) -> np.ndarray:
    """Non-maximum suppression (NMS): of each group of overlapping detections, keep the highest logit."""
    remaining = detections[np.argsort(-detections["logit"], kind="stable")]
    selected = []
    while len(remaining) > 0:
        top_detection = remaining[0]
        selected.append(top_detection)
        center_distances = np.abs(remaining["center"] - top_detection["center"])
        overlap = (remaining["size"] + top_detection["size"]) / 2 - center_distances
        overlap = overlap.clip(0, np.minimum(remaining["size"], top_detection["size"]))
        smaller_area = np.minimum(remaining["size"].prod(axis=1), top_detection["size"].prod())
        is_suppressed = overlap.prod(axis=1) > NMS_OVERLAP_THRESHOLD * smaller_area
        is_suppressed[0] = True
        remaining = remaining[~is_suppressed]
    return np.array(selected, DETECTION_DTYPE)


def _compute_outlier_penalties(page: Image.Image, detections: np.ndarray) -> np.ndarray:
    """Return each detection's logit penalty for differing from the page's reference glyphs.

    The detector's receptive field is too small to tell that a stain is much fainter or smaller than the text.
    """
    contrasts = np.array([_measure_contrast(page, detection) for detection in detections])
    heights = detections["size"][:, 1]
    # Saliency combines the detector's confidence and the glyph's contrast, both in logits.
    saliency = np.minimum(detections["logit"], MAX_SALIENCY_LOGIT) + PENALTY_PER_LOG_RATIO * np.log(contrasts)
    is_reference = saliency > saliency.max() - REFERENCE_SALIENCY_TOLERANCE

    contrast_deviation = np.log(np.median(contrasts[is_reference]) / contrasts / MAX_CONTRAST_RATIO).clip(0)
    log_height_ratio = np.abs(np.log(heights / np.median(heights[is_reference])))
    height_deviation = (log_height_ratio - math.log(MAX_HEIGHT_RATIO)).clip(0)
    has_same_polarity = detections["is_dark"] == detections["is_dark"][saliency.argmax()]
    polarity_deviation = np.where(has_same_polarity, 0, 1)  # equivalent to a factor of e
    style_penalty = PENALTY_PER_LOG_RATIO * (height_deviation + polarity_deviation)
    return PENALTY_PER_LOG_RATIO * contrast_deviation + np.minimum(style_penalty, MAX_STYLE_PENALTY)


def _measure_contrast(page: Image.Image, detection: np.void) -> float:
    left, top = np.clip(detection["center"] - detection["size"] / 2, 0, page.size)
    right, bottom = np.clip(detection["center"] + detection["size"] / 2, 0, page.size)
    thumbnail = page.resize((THUMBNAIL_SIZE_PIXELS, THUMBNAIL_SIZE_PIXELS), box=(left, top, right, bottom))
    return np.ptp(np.asarray(thumbnail)) + CONTRAST_EPSILON
