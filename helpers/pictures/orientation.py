"""Applying the orientation that an image's EXIF or XMP metadata declares."""

import re
import warnings
from contextlib import suppress

from PIL import ExifTags, Image

TRANSPOSE_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
ORIENTATION_INFO_KEYS = ("exif", "Raw profile type exif", "xmp", "XML:com.adobe.xmp")
XMP_ORIENTATION_PATTERN = re.compile(rb'tiff:Orientation(?:="|>)([0-9])')


def orient_upright(image: Image.Image) -> Image.Image:
    """Return ``image`` rotated or mirrored as its metadata declares, or ``image`` itself if it is upright.

    A transposed copy has no EXIF or XMP, so a second call changes nothing. Unreadable metadata is ignored.
    """
    if not isinstance(image.info.get("xmp", b""), bytes):  # a TIFF tag of the wrong type, which breaks load()
        image.info["xmp"] = b""
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of each corrupt tag
        image.load()  # a PNG's metadata may follow its pixels, and Pillow orients a TIFF as it loads
        orientation = _read_orientation(image)
    if orientation not in TRANSPOSE_BY_ORIENTATION:
        return image
    # ImageOps.exif_transpose serializes the other tags again, and fails if one of them is invalid.
    upright_image = image.transpose(TRANSPOSE_BY_ORIENTATION[orientation])
    for key in ORIENTATION_INFO_KEYS:
        upright_image.info.pop(key, None)
    return upright_image


def _read_orientation(image: Image.Image) -> int:
    """Return the EXIF orientation, or the XMP orientation if EXIF has none or is corrupt, or else 1."""
    with suppress(Exception):  # corrupt EXIF raises many types of exception
        return int(image.getexif()[ExifTags.Base.Orientation])
    match = XMP_ORIENTATION_PATTERN.search(image.info.get("xmp", b""))
    return int(match[1]) if match else 1
