"""The input and output formats of the two models, shared by inference and training.

A change to any value in this file requires retraining the models.
"""

import numpy as np

# For each grid cell of an image, the detector predicts whether a glyph is centered there, and its box.
# The box of an operator, a letter or a small digit is as tall as the digits of its text line.
CELL_SIZE_PIXELS = 4
CELLS_PER_BLOCK_SIDE = 2  # each output position predicts a square block of cells
BLOCK_SIZE_PIXELS = CELL_SIZE_PIXELS * CELLS_PER_BLOCK_SIDE  # the product of the detector's strides
OUTPUTS_PER_CELL = 5  # an objectness logit and four box parameters
MIN_GLYPH_HEIGHT_PIXELS = 11  # a line of smaller glyphs is still detected, with less accurate boxes
MAX_GLYPH_HEIGHT_PIXELS = 27
OFFSET_UNIT_PIXELS = 8  # of the offset from a cell's center to the glyph's center
ANCHOR_SIZE_PIXELS = 16  # a box's size is encoded as log(size / ANCHOR_SIZE_PIXELS)

# For each frame of a line image, the line recognizer predicts a symbol.
SPACE = " "  # emitted just before each number, including the first
CELL_BORDER = "|"  # emitted instead of SPACE if a table cell's border closely precedes the number
UNDETECTED_SYMBOLS = ".,-:"  # the detector predicts no box for these
ALPHABET = "0123456789+*/=()%?" + UNDETECTED_SYMBOLS + SPACE + CELL_BORDER  # the CTC blank is the next class
LINE_HEIGHT_PIXELS = 64  # a digit is about 20 high
CONTEXT_HEIGHT_PIXELS = 16  # the top and bottom bands, which hold only the text line's context
CONTEXT_DOWNSAMPLING_FACTOR = 4
INPUT_HEIGHT_PIXELS = LINE_HEIGHT_PIXELS - 2 * (
    CONTEXT_HEIGHT_PIXELS - CONTEXT_HEIGHT_PIXELS // CONTEXT_DOWNSAMPLING_FACTOR
)
FRAME_WIDTH_PIXELS = 2
STRIDE_PIXELS = 4  # input columns per output position
FRAMES_PER_STRIDE = STRIDE_PIXELS // FRAME_WIDTH_PIXELS


def downsample_context(line_image: np.ndarray) -> np.ndarray:
    """Return the line recognizer's input. The context bands cheaply show where a bracket or a border ends."""

    def downsample_band(band: np.ndarray) -> np.ndarray:
        return band.reshape(-1, CONTEXT_DOWNSAMPLING_FACTOR, band.shape[1]).mean(axis=1)

    top_band = downsample_band(line_image[:CONTEXT_HEIGHT_PIXELS])
    text_band = line_image[CONTEXT_HEIGHT_PIXELS:-CONTEXT_HEIGHT_PIXELS]
    bottom_band = downsample_band(line_image[-CONTEXT_HEIGHT_PIXELS:])
    return np.vstack([top_band, text_band, bottom_band])


def compute_cell_centers(cell_mask: np.ndarray) -> np.ndarray:
    """Return the (x, y) center, in pixels, of each cell where ``cell_mask`` is true."""
    return CELL_SIZE_PIXELS * (np.argwhere(cell_mask)[:, ::-1] + 0.5)


def encode_boxes(offsets: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return N×4 box parameters from N×2 ``offsets`` to glyph centers and N×2 (width, height) ``sizes``."""
    return np.hstack([offsets / OFFSET_UNIT_PIXELS, np.log(sizes / ANCHOR_SIZE_PIXELS)])


def decode_boxes(box_parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the offsets and sizes: the inverse of ``encode_boxes``."""
    return OFFSET_UNIT_PIXELS * box_parameters[:, :2], ANCHOR_SIZE_PIXELS * np.exp(box_parameters[:, 2:])
