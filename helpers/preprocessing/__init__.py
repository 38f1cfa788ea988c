"""Converting an image of handwriting to digits in MNIST's form. Nothing here imports TensorFlow."""

from pathlib import Path

from helpers.errors import prefix_errors_with_path
from helpers.pictures import decode_image, orient_upright
from helpers.preprocessing.digit import (
    IMAGE_SIZE,
    centre,
    crop,
    even_strokes,
    fit_box,
    stroke_width,
    to_mnist,
)
from helpers.preprocessing.ink_detection import find_ink, shrink
from helpers.preprocessing.missed_ink import validate_no_missed_glyph
from helpers.preprocessing.row import extract_blob, find_digit_blobs, split_digits
from helpers.preprocessing.ruling import erase_ruling

import numpy as np
from PIL import Image

__all__ = [
    "centre",
    "crop",
    "digits_in_file",
    "digits_in_picture",
    "erase_ruling",
    "even_strokes",
    "find_ink",
    "fit_box",
    "shrink",
    "split_digits",
    "stroke_width",
    "to_mnist",
]


def digits_in_picture(picture: Image.Image, side: int = IMAGE_SIZE) -> np.ndarray:
    """Return the K digits of a Pillow image of any mode, left to right, as uint8 K×side×side."""
    image = orient_upright(picture)
    ink = erase_ruling(find_ink(shrink(image)))
    digits = find_digit_blobs(ink)
    validate_no_missed_glyph(image, ink, digits)
    return np.array([to_mnist(extract_blob(digit, ink), side) for digit in digits])


def digits_in_file(path: str | Path, side: int = IMAGE_SIZE) -> np.ndarray:
    """Return the K digits in an image file, left to right, as uint8 K×side×side.

    Raises:
        ValueError: names the file and the cause, if it cannot be opened or is not one row of separate digits.
    """
    image = decode_image(path)
    with prefix_errors_with_path(path):
        return digits_in_picture(image, side)
