"""Opening an image file upright, as 8-bit greyscale or RGB."""

from helpers.pictures.conversion import open_colour, open_grey, to_grey, to_grey_or_rgb
from helpers.pictures.decoding import decode_image
from helpers.pictures.orientation import orient_upright

__all__ = ["decode_image", "open_colour", "open_grey", "orient_upright", "to_grey", "to_grey_or_rgb"]
