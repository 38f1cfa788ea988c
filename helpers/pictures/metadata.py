"""Hiding from Pillow the corrupt metadata for which it would reject a whole file."""

import io
import re
from typing import IO

from PIL import Image, ImageFile, PngImagePlugin

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_PIXEL_CHUNK_TYPES = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"acTL", b"fcTL", b"fdAT"}
PNG_CHUNK_OVERHEAD_BYTES = 12  # length, type and checksum

JPEG_SIGNATURE = b"\xff\xd8"
JPEG_HEADER_MARKERS = range(0xFFC0, 0xFFFF)
JPEG_START_OF_SCAN_MARKER = 0xFFDA
JPEG_METADATA_MARKERS = range(0xFFE0, 0xFFF0)  # APP0 to APP15
JPEG_COLOUR_SPACE_MARKERS = {0xFFE0, 0xFFEE}  # JFIF and Adobe
MIN_COLOUR_SPACE_SEGMENT_BYTES = 16
JPEG_INFO_KEY_BY_PREFIX = {b"Exif\0\0": "exif", b"http://ns.adobe.com/xap/1.0/\0": "xmp"}

AVIF_SIGNATURE = b"ftypavif"  # after a 4-byte length
AVIF_EXIF_ITEM_PATTERN = re.compile(rb"(infe.{8})Exif", re.DOTALL)

# Image editors write XMP chunks that exceed the default of 1 MB. The limit on all text together still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


def open_ignoring_corrupt_metadata(file: IO[bytes], formats: list[str]) -> ImageFile.ImageFile:
    """Do as ``Image.open`` does. Of the metadata, only the orientation is always kept."""
    header = file.read(12)
    file.seek(0)
    info: dict[str, bytes] = {}
    if header.startswith(PNG_SIGNATURE):
        file = io.BytesIO(_drop_corrupt_png_chunks(file.read()))
    elif header.startswith(JPEG_SIGNATURE):
        content, info = _extract_jpeg_metadata(file.read())
        file = io.BytesIO(content)
    elif header.endswith(AVIF_SIGNATURE):  # whose orientation is stored outside its EXIF item
        file = io.BytesIO(AVIF_EXIF_ITEM_PATTERN.sub(rb"\1skip", file.read(), count=1))
    image = Image.open(file, formats=formats)
    image.info.update(info.items())
    return image


def _drop_corrupt_png_chunks(content: bytes) -> bytes:
    kept_parts = [PNG_SIGNATURE]
    offset = len(PNG_SIGNATURE)
    while (chunk_type := content[offset + 4 : offset + 8]).isalpha():
        end = offset + PNG_CHUNK_OVERHEAD_BYTES + int.from_bytes(content[offset : offset + 4])
        chunk = content[offset:end]
        if chunk_type in PNG_PIXEL_CHUNK_TYPES or _is_readable_png_chunk(chunk):
            kept_parts.append(chunk)
        offset = end
    return b"".join(kept_parts)


def _is_readable_png_chunk(chunk: bytes) -> bool:
    stream = PngImagePlugin.PngStream(io.BytesIO(chunk))
    try:
        chunk_type, offset, length = stream.read()
        stream.crc(chunk_type, stream.call(chunk_type, offset, length))
    except Exception:  # each chunk type's parser raises its own exceptions
        return False
    return True


def _extract_jpeg_metadata(content: bytes) -> tuple[bytes, dict[str, bytes]]:
    """Return the file without its metadata segments, and its EXIF and XMP under Pillow's ``info`` keys."""
    kept_parts = [JPEG_SIGNATURE]
    info: dict[str, bytes] = {}
    offset = len(JPEG_SIGNATURE)
    while True:
        marker = int.from_bytes(content[offset : offset + 2])
        if marker == JPEG_START_OF_SCAN_MARKER or marker not in JPEG_HEADER_MARKERS:
            return b"".join([*kept_parts, content[offset:]]), info
        end = offset + 2 + int.from_bytes(content[offset + 2 : offset + 4])
        segment = content[offset:end]
        payload = segment[4:]
        if _is_needed_for_decoding(marker, segment):
            kept_parts.append(segment)
        for prefix, key in JPEG_INFO_KEY_BY_PREFIX.items():
            if payload.startswith(prefix):
                info.setdefault(key, payload.removeprefix(prefix))
        offset = end


def _is_needed_for_decoding(marker: int, segment: bytes) -> bool:
    if marker in JPEG_COLOUR_SPACE_MARKERS:
        return len(segment) >= MIN_COLOUR_SPACE_SEGMENT_BYTES
    return marker not in JPEG_METADATA_MARKERS
