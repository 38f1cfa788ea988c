"""Training examples for each model: a synthetic image and its encoded targets."""

from mnist_book.reading.geometry import (
    ALPHABET,
    CELL_SIZE_PIXELS,
    MAX_GLYPH_HEIGHT_PIXELS,
    OUTPUTS_PER_CELL,
    compute_cell_centers,
    encode_boxes,
)
from tools.models.synthetic.line_images import generate_line_image
from tools.models.synthetic.patches import PATCH_SIZE_PIXELS, generate_patch

import numpy as np

MAX_LABEL_LENGTH = 48  # symbols in one line image
MIN_POSITIVE_HEIGHT_PIXELS = 5  # such glyphs must be detected, although they are too small to recognize
# A glyph slightly outside the detector's height range is ignored. Beyond these heights it is a negative.
MIN_IGNORED_HEIGHT_PIXELS = 3
MAX_IGNORED_HEIGHT_PIXELS = 35
POSITIVE_LABEL = 1
IGNORE_LABEL = -1


def generate_recognizer_example(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a line image, and the class index and x of each of its symbols, padded with -1."""
    image, label = generate_line_image(rng)
    targets = np.full((MAX_LABEL_LENGTH, 2), -1, np.int16)
    for index, (symbol, x) in enumerate(label):
        targets[index] = ALPHABET.index(symbol), round(x)
    return image, targets


def generate_detector_example(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a patch and the detector's targets for it."""
    image, boxes = generate_patch(rng)
    return image, encode_detector_targets(boxes)


def encode_detector_targets(boxes: np.ndarray) -> np.ndarray:
    """Return each grid cell's objectness label and four box parameters.

    The label is ``POSITIVE_LABEL`` near a glyph's center, 0 far from every glyph, or else ``IGNORE_LABEL``.
    """
    grid_size = PATCH_SIZE_PIXELS // CELL_SIZE_PIXELS
    all_cells = np.ones((grid_size, grid_size), bool)
    cell_centers = compute_cell_centers(all_cells).reshape(grid_size, grid_size, 2)
    targets = np.zeros((grid_size, grid_size, OUTPUTS_PER_CELL), np.float16)
    min_distances = np.full((grid_size, grid_size), np.inf)
    for box in boxes:
        center = (box[:2] + box[2:]) / 2
        size = np.maximum(box[2:] - box[:2], 2)
        _, height = size
        if not MIN_IGNORED_HEIGHT_PIXELS < height < MAX_IGNORED_HEIGHT_PIXELS:
            continue
        offsets = center - cell_centers
        positive_radii = np.maximum(size * [0.25, 0.18], 0.6 * CELL_SIZE_PIXELS)  # in x and in y
        distances = (np.abs(offsets) / positive_radii).max(axis=-1)
        is_assigned = (distances < 1.8) & (distances < min_distances)
        min_distances[is_assigned] = distances[is_assigned]

        is_inside_patch = box.min() > -2 and box.max() < PATCH_SIZE_PIXELS + 2
        is_required = is_inside_patch and MIN_POSITIVE_HEIGHT_PIXELS < height < MAX_GLYPH_HEIGHT_PIXELS
        is_positive = is_required & (distances[is_assigned] < 1)
        targets[is_assigned, 0] = np.where(is_positive, POSITIVE_LABEL, IGNORE_LABEL)
        targets[is_assigned, 1:] = encode_boxes(offsets[is_assigned], np.tile(size, (is_assigned.sum(), 1)))
    return targets
