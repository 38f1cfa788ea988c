"""Scaling pixels of more than 8 bits to 0 to 255. Pillow's ``convert`` would clip them."""

from helpers.pictures.decoding import HIGH_BYTES_ONLY_KEY

import numpy as np
from PIL import Image

COMMON_BIT_DEPTHS = (1, 8, 10, 12, 14, 16)  # floats from 0 to 1 have the range of 1 bit
MAX_BIT_DEPTH = 32
MAX_14_BIT_VALUE = 2**14 - 1  # a 16-bit image that stays within this may be dark, or may use fewer bits


def has_wide_pixels(image: Image.Image) -> bool:
    """Return whether the image is greyscale with 16-bit, 32-bit or floating-point pixels."""
    return image.mode.startswith(("I", "F"))


def scale_to_8_bits(image: Image.Image, white_level: float) -> Image.Image:
    """Map pixels from 0 to ``white_level`` onto 0 to 255."""
    return image.convert("F").point(lambda value: value * (255 / white_level) + 0.5).convert("L")


def find_min_white_level(image: Image.Image) -> float:
    """Return the white level of the smallest common bit depth that holds every pixel."""
    max_value = float(np.nanmax(np.asarray(image)))
    white_levels = [2**bit_depth - 1 for bit_depth in COMMON_BIT_DEPTHS]
    return min((level for level in white_levels if max_value <= level), default=max_value)


def validate_bit_depth(bit_depth: int | None) -> None:
    if bit_depth is not None and bit_depth not in range(1, MAX_BIT_DEPTH + 1):
        raise ValueError(f"bit_depth must be an integer from 1 to {MAX_BIT_DEPTH}, got {bit_depth!r}")


def get_white_level(image: Image.Image, bit_depth: int | None) -> int:
    """Return the white level of ``bit_depth``, which defaults to 65535 for integers and 1 for floats.

    The pixels are checked against the level and never choose it, so a data set has one scale.
    """
    pixels = np.asarray(image)
    min_value, max_value = pixels.min(), pixels.max()
    if not (min_value >= 0 and max_value < 2**MAX_BIT_DEPTH):  # NaN fails too
        raise ValueError(f"pixels must be finite and non-negative, got {min_value:g} to {max_value:g}")
    default_bit_depth = 1 if image.mode == "F" else 16
    white_level = 2 ** int(bit_depth or default_bit_depth) - 1
    is_ambiguous = bit_depth is None and image.mode != "F" and 0 < max_value <= MAX_14_BIT_VALUE
    if max_value > white_level or is_ambiguous:
        fitting_bit_depth = int(np.ceil(find_min_white_level(image))).bit_length()
        alternative = ", or bit_depth=16 if the image is dark" if is_ambiguous else ""
        raise ValueError(
            f"the maximum pixel is {max_value:g}, but white is {white_level}; pass the number of bits "
            f"that the data uses, such as bit_depth={fitting_bit_depth}{alternative}"
        )
    return white_level


def validate_16_bit_colour(image: Image.Image, converted_image: Image.Image, bit_depth: int | None) -> None:
    """Reject a 16-bit colour image whose data may lie in the low bytes, which Pillow has discarded."""
    if not image.info.get(HIGH_BYTES_ONLY_KEY) or bit_depth == 16:
        return
    # An opaque alpha channel hides dark colours, and so does the background behind transparent pixels.
    max_high_byte = min(np.asarray(image).max(), np.asarray(converted_image).max())
    if bit_depth is not None or max_high_byte <= MAX_14_BIT_VALUE >> 8:
        raise ValueError(
            "16-bit colour can be read only if it uses all 16 bits; save the image with 8 bits, "
            "or pass bit_depth=16 if its white is 65535"
        )
