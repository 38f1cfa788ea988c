"""The line recognizer's prediction for one text line at one scale."""

from mnist_book.reading import ctc
from mnist_book.reading.contrast import normalize_local_contrast
from mnist_book.reading.detection import Glyph
from mnist_book.reading.geometry import (
    ALPHABET,
    FRAME_WIDTH_PIXELS,
    LINE_HEIGHT_PIXELS,
    STRIDE_PIXELS,
    downsample_context,
)
from mnist_book.reading.inference import run_model
from mnist_book.reading.line_segmentation import extract_line_image

import numpy as np
from PIL import Image
from scipy.special import softmax

UNKNOWN_LOGIT_PENALTY = 1.5  # corrects the prior of "?": real numbers have fewer letters than synthetic ones

TILE_SIZE_PIXELS = 28  # of the square crop of one symbol from the line image
# The first and last pixel rows of a tile, and of a number's box.
TILE_TOP = (LINE_HEIGHT_PIXELS - TILE_SIZE_PIXELS) // 2
TILE_BOTTOM = TILE_TOP + TILE_SIZE_PIXELS - 1


class LinePrediction:
    """A line image and its per-frame class probabilities. Positions are along the line, in page pixels."""

    def __init__(self, page: Image.Image, glyphs: list[Glyph], skew: float, digit_height: float) -> None:
        self.line_image = extract_line_image(page, glyphs, skew, digit_height)
        self.contrast = normalize_local_contrast(self.line_image.pixels)
        self.frame_positions = self.line_image.column_positions[1::FRAME_WIDTH_PIXELS]
        alignment_padding = -len(self.line_image.column_positions) % STRIDE_PIXELS
        model_input = np.pad(downsample_context(self.contrast), [(0, 0), (0, alignment_padding)])
        outputs = run_model("line-recognizer", model_input)
        logits = outputs.reshape(-1, ctc.BLANK_INDEX + 1)[: len(self.frame_positions)]
        logits[:, ALPHABET.index("?")] -= UNKNOWN_LOGIT_PENALTY
        self.probabilities = softmax(logits, axis=1)

    def decode_greedy(self) -> tuple[str, np.ndarray]:
        """Return the text, and the position of each of its symbols."""
        text, frame_indices = ctc.decode_greedy(self.probabilities)
        return text, self.frame_positions[frame_indices]

    def decode_beam_search(self, start: float = -np.inf, end: float = np.inf) -> dict[str, float]:
        start_frame, end_frame = np.searchsorted(self.frame_positions, [start, end])
        return ctc.decode_beam_search(self.probabilities[start_frame:end_frame])

    def crop_tile(self, start: float, end: float) -> np.ndarray:
        """Return the ink from position ``start`` to ``end``, light on black, centered in a uint8 square."""
        first_column, last_column = np.searchsorted(self.line_image.column_positions, [start, end])
        crop = self.contrast[TILE_TOP : TILE_BOTTOM + 1, first_column : last_column + 1]
        ink = crop[:, :TILE_SIZE_PIXELS].clip(0)
        left = (TILE_SIZE_PIXELS - ink.shape[1]) // 2
        tile = np.zeros((TILE_SIZE_PIXELS, TILE_SIZE_PIXELS), np.uint8)
        tile[:, left : left + ink.shape[1]] = 255 * ink / ink.max(initial=1)
        return tile

    def get_corners(self, start: float, end: float) -> np.ndarray:
        """Return the page (x, y) of the four corners of the box from position ``start`` to ``end``."""
        left, right = np.searchsorted(self.line_image.column_positions[:-1], [start, end])
        rows = [TILE_TOP, TILE_TOP, TILE_BOTTOM, TILE_BOTTOM]
        return self.line_image.sampling_grid[:, rows, [left, right, right, left]].T
