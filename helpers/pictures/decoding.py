"""Decoding an image file, with errors that name the file and the cause."""

import os
import re
import warnings
from pathlib import Path

from helpers.pictures.metadata import open_ignoring_corrupt_metadata
from helpers.pictures.orientation import orient_upright

from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile
from pillow_heif import register_heif_opener

MAX_PIXEL_COUNT = 120_000_000
TIFF_THUMBNAIL_FLAG = 1  # in a page's NewSubfileType tag
# Pillow keeps only the high byte of each sample of a 16-bit colour image. This ``info`` key records that.
HIGH_BYTES_ONLY_KEY = "high_bytes_only"
RAW_MODE_16_BIT_PATTERN = re.compile(r"(RGB[AaX]?|LA|CMYK);16[BLN]")

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.init()
FORMATS = [name for name in Image.ID if name != "EPS"]  # Pillow would execute an EPS file


def decode_image(path: str | Path, min_size: int | None = None) -> Image.Image:
    """Return the single image in a file, upright and in its stored mode.

    With ``min_size``, a JPEG may be decoded faster at a smaller scale, with no side under that size.

    Raises:
        ValueError: "{path}: cause".
    """
    if os.path.isdir(path):  # noqa: PTH112, as Path raises an error for a name that is too long
        raise ValueError(f"{path}: is a directory; pass the images in it, as in {Path(path, '*.jpg')}")
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about metadata, and sizes within MAX_PIXEL_COUNT
            Path(path).open("rb") as file,  # given a path instead, Pillow corrupts a rotated TIFF
            open_ignoring_corrupt_metadata(file, FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXEL_COUNT:
                raise Image.DecompressionBombError
            if min_size:
                image.draft("RGB", (min_size, min_size))
            frame_count = _count_frames(image)
            if frame_count == 1:
                image.info[HIGH_BYTES_ONLY_KEY] = _is_16_bit_colour(image)
                return orient_upright(image)
    except Exception as error:  # each decoder raises its own exceptions
        raise ValueError(f"{path}: {_describe_error(error, Path(path))}") from error
    raise ValueError(f"{path}: has {frame_count} pages or frames, expected 1; save each in its own file")


def _describe_error(error: Exception, path: Path) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return f"the image is over the limit of {MAX_PIXEL_COUNT // 10**6} megapixels"
    if isinstance(error, UnidentifiedImageError):
        return _describe_unidentified_file(path)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return "the image is truncated or corrupt"


def _describe_unidentified_file(path: Path) -> str:
    with path.open("rb") as file:
        signature = file.read(4)
    if not signature:
        return "the file is empty"
    if signature == b"%PDF":
        return "is a PDF; export the page as PNG or JPEG, or take a screenshot of it"
    return "not an image in a supported format, or truncated or corrupt"


def _count_frames(image: Image.Image) -> int:
    """Count the images in the file, excluding previews and layers."""
    if image.format in {"MPO", "PSD"}:
        return 1
    if not isinstance(image, TiffImageFile):
        return getattr(image, "n_frames", 1)
    page_count = 1
    for page_index in range(1, image.n_frames):
        image.seek(page_index)
        flags = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0)
        if not flags & TIFF_THUMBNAIL_FLAG:
            page_count += 1
    image.seek(0)
    return page_count


def _is_16_bit_colour(image: ImageFile.ImageFile) -> bool:
    """Inspect the decoder's arguments, which are available only until the image is loaded."""
    return any(RAW_MODE_16_BIT_PATTERN.search(str(tile.args)) for tile in image.tile)
