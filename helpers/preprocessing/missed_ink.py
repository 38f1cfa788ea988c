"""Detecting a glyph that the greyscale steps miss: one that is pale, or differs from the paper in hue."""

from helpers.pictures import to_grey_or_rgb
from helpers.preprocessing.blobs import Blob, find_blobs, merge_blobs

import numpy as np
from PIL import Image
from scipy import ndimage

ROW_HEIGHT_PIXELS = 32  # the row is resized to this height, with a margin of half as much above and below
BACKGROUND_WINDOW_PIXELS = 13  # a median over this keeps a shadow's edge and the desk, but not a stroke
HALO_PIXELS = 7  # the blur around a stroke
MIN_CONTRAST = 0.025  # a smaller difference from the background, in every channel, is invisible
CLUTTER_QUANTILE = 0.99  # of the contrast in the margins, which hold only noise, ruling and shadows
MIN_HEIGHT_FRACTION = 0.6  # of the shortest digit's height


def validate_no_missed_glyph(picture: Image.Image, ink: np.ndarray, digits: list[Blob]) -> None:
    """Raise ``ValueError`` if the row of ``digits``, which are blobs in ``ink``, holds another glyph."""
    row = merge_blobs(digits)
    top, bottom = max(row.top - row.height // 2, 0), min(row.bottom + row.height // 2, len(ink))
    scale = min(1, ROW_HEIGHT_PIXELS / row.height)
    width, height = round(scale * ink.shape[1]), round(scale * (bottom - top))

    def resize_band(image: Image.Image) -> np.ndarray:
        box = 0, top * image.height / len(ink), image.width, bottom * image.height / len(ink)
        return np.atleast_3d(image.resize((width, height), Image.Resampling.BOX, box))

    digit_mask = np.zeros(ink.shape, np.float32)
    digit_mask[row.rows, row.columns] = 1
    is_near_digit = ndimage.maximum_filter(resize_band(Image.fromarray(digit_mask))[..., 0] > 0, HALO_PIXELS)

    pixels = resize_band(to_grey_or_rgb(picture)) / 255
    background = ndimage.median_filter(pixels, BACKGROUND_WINDOW_PIXELS, mode="nearest", axes=(0, 1))
    contrast = np.abs(pixels - background).max(axis=2)
    margins = contrast[~is_near_digit.any(axis=1)]
    clutter_level = np.quantile(margins, CLUTTER_QUANTILE) if margins.size else 0

    min_height = MIN_HEIGHT_FRACTION * scale * min(digit.height for digit in digits)
    for blob in find_blobs((contrast > max(MIN_CONTRAST, clutter_level)) & ~is_near_digit):
        is_inside_band = blob.top > 0 and blob.bottom < height and blob.left > 0 and blob.right < width
        if is_inside_band and blob.height > min_height:
            raise ValueError(
                "a glyph is much fainter than the rest or in another colour, and would be dropped"
            )
