"""Converting an image of any mode to 8-bit greyscale or RGB."""

from collections.abc import Callable
from pathlib import Path

from helpers.errors import prefix_errors_with_path
from helpers.pictures.bit_depth import (
    find_min_white_level,
    get_white_level,
    has_wide_pixels,
    scale_to_8_bits,
    validate_16_bit_colour,
    validate_bit_depth,
)
from helpers.pictures.decoding import decode_image

from PIL import Image, ImageStat

OPAQUE_PAGE_FRACTION_THRESHOLD = 0.75  # an image with more opaque pixels is a page, and not bare strokes


def open_grey(path: str | Path, *, bit_depth: int | None = None) -> Image.Image:
    """Return the image upright, as 8-bit greyscale. The file's content determines its format, not its suffix.

    A transparent background becomes white behind dark ink, and black behind light ink.
    ``bit_depth`` applies to files of more than 8 bits a pixel: it is the number of bits that the data uses,
    such as 12 in a 16-bit PNG. By default, white is 65535 for such integers and 1 for floats.

    Raises:
        ValueError: names the file and the cause, if it is missing, empty, corrupt, too large or not a single
            image, or if it needs ``bit_depth``. Corrupt metadata is ignored.
    """
    return _open_image(path, to_grey, bit_depth)


def open_colour(path: str | Path, *, bit_depth: int | None = None) -> Image.Image:
    """Do as ``open_grey`` does, but return the image as 8-bit RGB."""
    return _open_image(path, _convert_to_rgb, bit_depth)


def _open_image(
    path: str | Path, convert: Callable[[Image.Image], Image.Image], bit_depth: int | None
) -> Image.Image:
    validate_bit_depth(bit_depth)
    image = decode_image(path)
    with prefix_errors_with_path(path):
        if has_wide_pixels(image):
            image = scale_to_8_bits(image, get_white_level(image, bit_depth))
        converted_image = convert(image)
        validate_16_bit_colour(image, converted_image, bit_depth)
    return converted_image


def to_grey(picture: Image.Image) -> Image.Image:
    """Return a Pillow image of any mode as 8-bit greyscale, with transparency filled as in ``open_grey``.

    Pixels of more than 8 bits are scaled by the smallest common bit depth that holds them. That suits a
    single page. For a data set, whose images must share one scale, use ``open_grey``.
    """
    if has_wide_pixels(picture):
        return scale_to_8_bits(picture, find_min_white_level(picture))
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    grey, alpha = picture.convert("RGBA").convert("LA").split()
    background = Image.new("L", grey.size, _choose_background_level(grey, alpha))
    return Image.composite(grey, background, alpha)


def to_grey_or_rgb(picture: Image.Image) -> Image.Image:
    """Do as ``to_grey`` does, but return an image that has colours as 8-bit RGB."""
    return to_grey(picture) if Image.getmodebase(picture.mode) == "L" else _convert_to_rgb(picture)


def _convert_to_rgb(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB")
    rgba = image.convert("RGBA")
    grey, alpha = rgba.convert("LA").split()
    background = Image.new("L", grey.size, _choose_background_level(grey, alpha)).convert("RGB")
    return Image.composite(rgba.convert("RGB"), background, alpha)


def _choose_background_level(grey: Image.Image, alpha: Image.Image) -> int:
    visible_statistics = ImageStat.Stat(grey, alpha)
    median_level = visible_statistics.median[0]
    is_mostly_opaque = visible_statistics.count[0] > OPAQUE_PAGE_FRACTION_THRESHOLD * grey.width * grey.height
    has_contrast = visible_statistics.stddev[0] > 1
    if is_mostly_opaque and has_contrast:  # a page with transparent corners or margins: extend its background
        return median_level
    is_dark_ink = median_level < 128
    return 255 if is_dark_ink else 0
