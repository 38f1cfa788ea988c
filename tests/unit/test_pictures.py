"""``helpers.pictures``: formats, orientation, metadata, bit depths and transparency."""

import io
import re
import struct
import warnings
import zlib

from helpers.pictures import decode_image, open_colour, open_grey, orient_upright, to_grey
from tests.synthetic_images import render_digits

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

pytestmark = pytest.mark.filterwarnings("error")

INK = render_digits("4", size=(96, 64), height=40, pen_width=5, center=(0.3, 0.5))
PAGE = Image.fromarray(np.rint(220 - 170 * INK).astype(np.uint8))
SIDEWAYS_PAGE = PAGE.rotate(90, expand=True)  # upright under orientation 6
XMP_ORIENTATION_6 = b'<rdf:Description tiff:Orientation="6"/>'


def assert_similar(image, expected):
    assert (image.mode, image.size) == ("L", expected.size)
    assert np.abs(np.asarray(image, float) - np.asarray(expected)).mean() < 2


def assert_opens_as(path, expected, **options):
    assert_similar(open_grey(path, **options), expected)


def assert_rejected(path, cause, **options):
    with pytest.raises(ValueError, match=f"^{re.escape(str(path))}: .*{cause}"):
        open_grey(path, **options)


def encode_image(image, file_format, **options):
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()


def encode_exif(*entries):
    """Return EXIF with orientation 6 and ``entries``, each a tag, type, count and 4-byte value."""
    entries = sorted([*entries, (ExifTags.Base.Orientation, 3, 1, b"\6\0\0\0")])
    table = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(entries)) + table + bytes(4)


def encode_png_chunk(chunk_type, data):
    return struct.pack(">I", len(data)) + chunk_type + data + struct.pack(">I", zlib.crc32(chunk_type + data))


def scale_page(white_level, dtype):
    return Image.fromarray((np.asarray(PAGE) / 255 * white_level).astype(dtype))


@pytest.mark.parametrize(
    "format_and_mode",
    ["JPEG:RGB", "JPEG:CMYK", "PNG:P", "PNG:RGBA", "WEBP:RGB", "BMP:RGB", "TIFF:CMYK", "HEIF:RGB"],
)
def test_open_grey_detects_format_from_content(tmp_path, format_and_mode):
    file_format, mode = format_and_mode.split(":")
    path = tmp_path / "내 숫자.png"
    PAGE.convert(mode).save(path, file_format)
    assert_opens_as(str(path), PAGE)


@pytest.mark.parametrize(
    ("name", "dtype", "white_level"),
    [("a.png", "<u2", 65535), ("a.tif", ">u2", 65535), ("a.pgm", "<u2", 65535), ("a.tif", "f4", 1)],
)
def test_open_grey_scales_full_range_wide_pixels(tmp_path, name, dtype, white_level):
    scale_page(white_level, dtype).save(tmp_path / name)
    assert_opens_as(tmp_path / name, PAGE)


@pytest.mark.parametrize("bit_depth", [8, 10, 12, 14])
@pytest.mark.parametrize(
    ("name", "dtype"), [("a.png", "<u2"), ("a.tif", ">u2"), ("a.tif", "i4"), ("a.tif", "f4")]
)
def test_partial_range_wide_pixels_require_bit_depth(tmp_path, name, dtype, bit_depth):
    path = tmp_path / name
    scale_page(2**bit_depth - 1, dtype).save(path)
    assert_rejected(path, f"such as bit_depth={bit_depth}")
    assert_rejected(path, "but white is 127", bit_depth=7)
    assert_opens_as(path, PAGE, bit_depth=bit_depth)
    assert_similar(open_colour(path, bit_depth=bit_depth).convert("L"), PAGE)
    assert_similar(to_grey(decode_image(path)), PAGE)


def test_bit_depth_16_keeps_dark_image_dark(tmp_path):
    scale_page(4095, "<u2").save(tmp_path / "dark.png")
    assert_opens_as(tmp_path / "dark.png", PAGE.point(lambda level: level / 16), bit_depth=16)


@pytest.mark.parametrize("value", [-1, np.nan, np.inf])
def test_open_grey_rejects_negative_or_non_finite_pixels(tmp_path, value):
    Image.new("F", (4, 4), value).save(tmp_path / "a.tif")
    assert_rejected(tmp_path / "a.tif", "pixels must be")


@pytest.mark.parametrize("bit_depth", [0, 4095, "12"])
def test_open_grey_rejects_invalid_bit_depth(bit_depth):
    with pytest.raises(ValueError, match="bit_depth must be an integer from 1 to 32"):
        open_grey("a.png", bit_depth=bit_depth)


@pytest.mark.parametrize(("colour_type", "channel_count"), [(2, 3), (4, 2), (6, 4)])
def test_16_bit_colour_png_opens_only_at_full_range(tmp_path, colour_type, channel_count):
    def write_png(white_level):
        pixels = np.dstack([np.asarray(scale_page(white_level, "<u2"))] * channel_count).astype(">u2")
        if channel_count != 3:
            pixels[..., -1] = 65535  # opaque
        chunks = [
            encode_png_chunk(b"IHDR", struct.pack(">IIBB3x", *PAGE.size, 16, colour_type)),
            encode_png_chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))),
            encode_png_chunk(b"IEND", b""),
        ]
        (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
        return tmp_path / "a.png"

    assert_opens_as(write_png(65535), PAGE)
    assert_rejected(write_png(255), "16-bit colour")
    assert_rejected(write_png(4095), "16-bit colour")
    assert_rejected(write_png(4095), "16-bit colour", bit_depth=12)
    assert_opens_as(write_png(4095), PAGE.point(lambda level: level / 16), bit_depth=16)


@pytest.mark.parametrize("suffix", [".jpg", ".heic", ".png", ".webp", ".tif"])
@pytest.mark.parametrize(("orientation", "angle"), [(3, 180), (6, 90), (8, 270)])
def test_open_grey_applies_exif_orientation_once(tmp_path, suffix, orientation, angle):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = tmp_path / f"rotated{suffix}"
    PAGE.rotate(angle, expand=True).save(path, exif=exif.tobytes())
    assert_opens_as(path, PAGE)
    assert_similar(orient_upright(open_grey(path)), PAGE)


@pytest.mark.parametrize("orientation", range(10))
def test_orient_upright_matches_pillow_and_is_idempotent(orientation):
    image = PAGE.copy()
    image.getexif()[ExifTags.Base.Orientation] = orientation
    expected = np.asarray(ImageOps.exif_transpose(image))
    assert np.array_equal(orient_upright(image), expected)
    assert np.array_equal(orient_upright(orient_upright(image)), expected)
    assert np.array_equal(image, PAGE)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("exif", "expected"),
    [
        pytest.param(b"Exif\0\0" + bytes(64), SIDEWAYS_PAGE, id="zeros"),
        pytest.param(b"Exif\0\0II", SIDEWAYS_PAGE, id="truncated header"),
        pytest.param(encode_exif((ExifTags.Base.XResolution, 2, 4, b"abc\0")), PAGE, id="wrong tag type"),
        pytest.param(encode_exif((ExifTags.Base.Make, 2, 99, b"\xff\xff\0\0")), PAGE, id="offset past end"),
        pytest.param(encode_exif((ExifTags.IFD.GPSInfo, 4, 1, b"\3\0\0\0")), PAGE, id="bad GPS pointer"),
    ],
)
def test_corrupt_exif_keeps_image_and_readable_orientation(tmp_path, file_format, exif, expected):
    path = tmp_path / "photo"
    SIDEWAYS_PAGE.save(path, file_format, exif=exif)
    assert_opens_as(path, expected)
    assert_similar(orient_upright(open_grey(path)), expected)
    with warnings.catch_warnings(action="ignore"):  # from Pillow, as it opens a JPEG
        image = Image.open(io.BytesIO(path.read_bytes()))
    assert_similar(to_grey(orient_upright(image)), expected)


def test_xmp_orientation_applies_when_exif_is_corrupt(tmp_path):
    SIDEWAYS_PAGE.save(tmp_path / "a.jpg", exif=b"Exif\0\0" + bytes(64), xmp=XMP_ORIENTATION_6)
    assert_opens_as(tmp_path / "a.jpg", PAGE)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP"])
def test_random_exif_corruption_never_loses_image(tmp_path, file_format):
    rng = np.random.default_rng(0)
    for _ in range(25):
        tags = rng.choice([0x010F, 0x011A, 0x0128, 0x02BC, 0x8769, 0x8825], 3, replace=False)
        entries = [(tag, rng.integers(14), rng.integers(6), rng.bytes(1)) for tag in tags]
        SIDEWAYS_PAGE.save(tmp_path / "photo", file_format, exif=encode_exif(*entries))
        assert_opens_as(tmp_path / "photo", PAGE)


def test_tiff_with_numeric_xmp_tag_opens_upright(tmp_path):
    tiff = encode_image(SIDEWAYS_PAGE, "TIFF", tiffinfo={ExifTags.Base.Orientation: 6, 700: b"ab"})
    byte_entry, float_entry = struct.pack("<HHI", 700, 1, 2), struct.pack("<HHI", 700, 11, 1)
    assert byte_entry in tiff
    (tmp_path / "a.tif").write_bytes(tiff.replace(byte_entry, float_entry))
    assert_opens_as(tmp_path / "a.tif", PAGE)


def test_avif_with_corrupt_exif_opens_upright(tmp_path):
    avif = encode_image(SIDEWAYS_PAGE, "AVIF", exif=encode_exif((ExifTags.Base.Make, 2, 2, b"a")))
    (tmp_path / "a.avif").write_bytes(re.sub(rb"II\*\0|MM\0\*", bytes(4), avif))
    assert_opens_as(tmp_path / "a.avif", PAGE)


def test_png_with_large_compressed_xmp_opens_upright(tmp_path):
    xmp = zlib.compress(XMP_ORIENTATION_6 + b" " * 2**21)
    png = encode_image(SIDEWAYS_PAGE, "PNG")
    chunk = encode_png_chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + xmp)
    (tmp_path / "a.png").write_bytes(png[:33] + chunk + png[33:])
    assert_opens_as(tmp_path / "a.png", PAGE)


@pytest.mark.parametrize("offset", [33, -12], ids=["before pixels", "after pixels"])
@pytest.mark.parametrize(
    "chunk",
    [
        pytest.param(encode_png_chunk(b"tEXt", b"Title\0a")[:-4] + bytes(4), id="wrong checksum"),
        pytest.param(encode_png_chunk(b"zTXt", b"Title\0\7a"), id="unknown compression"),
        pytest.param(encode_png_chunk(b"iCCP", b"profile"), id="truncated profile"),
        pytest.param(encode_png_chunk(b"pHYs", b"\1"), id="truncated resolution"),
    ],
)
def test_png_with_corrupt_metadata_chunk_opens_upright(tmp_path, chunk, offset):
    png = encode_image(SIDEWAYS_PAGE, "PNG", exif=encode_exif())
    (tmp_path / "a.png").write_bytes(png[:offset] + chunk + png[offset:])
    assert_opens_as(tmp_path / "a.png", PAGE)


@pytest.mark.parametrize(
    ("marker", "data"),
    [(0xFFE0, b"JFIF"), (0xFFE2, b"ICC_PROFILE\0"), (0xFFED, b"Photoshop 3.0\08BIM\4\4"), (0xFFEE, b"Adobe")],
)
def test_jpeg_with_truncated_metadata_segment_opens_upright(tmp_path, marker, data):
    jpeg = encode_image(SIDEWAYS_PAGE, "JPEG", exif=encode_exif())
    (tmp_path / "a.jpg").write_bytes(jpeg[:2] + struct.pack(">HH", marker, len(data) + 2) + data + jpeg[2:])
    assert_opens_as(tmp_path / "a.jpg", PAGE)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("ink_level", [0, 255])
def test_transparent_background_contrasts_with_ink(tmp_path, mode, ink_level):
    image = Image.new("RGBA", PAGE.size, (ink_level,) * 3)
    image.putalpha(Image.fromarray(INK > 0.5).convert("L"))
    image.convert(mode).save(tmp_path / "transparent.png")
    expected = np.where(INK > 0.5, ink_level, 255 - ink_level).astype(np.uint8)
    assert_opens_as(tmp_path / "transparent.png", Image.fromarray(expected))


def test_transparent_margin_gets_page_background_level(tmp_path):
    image = PAGE.convert("LA")
    image.paste((0, 0), (86, 0, 96, 64))
    image.save(tmp_path / "margin.png")
    assert_opens_as(tmp_path / "margin.png", PAGE)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".heic", ".webp", ".bmp", ".tif", ".gif"])
@pytest.mark.parametrize("kept_fraction", [0.1, 0.6, 0.9])
def test_open_grey_rejects_truncated_file(tmp_path, suffix, kept_fraction):
    path = tmp_path / f"a{suffix}"
    PAGE.save(path, compression="tiff_lzw")
    content = path.read_bytes()
    path.write_bytes(content[: int(kept_fraction * len(content))])
    assert_rejected(path, "truncated")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"<html>Not found</html>", "not an image"),
        (b"%!PS-Adobe-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
    ],
)
def test_open_grey_rejects_non_image_file(tmp_path, content, cause):
    (tmp_path / "page.png").write_bytes(content)
    assert_rejected(tmp_path / "page.png", cause)


@pytest.mark.parametrize("suffix", [".tif", ".gif", ".png", ".webp", ".heic"])
def test_open_grey_rejects_multiple_frames(tmp_path, suffix):
    PAGE.save(tmp_path / f"two{suffix}", save_all=True, append_images=[PAGE.rotate(180)])
    assert_rejected(tmp_path / f"two{suffix}", "2 pages or frames")


@pytest.mark.parametrize("file_format", ["MPO", "TIFF"])
def test_open_grey_ignores_embedded_preview(tmp_path, file_format):
    preview = PAGE.reduce(2)
    preview.encoderinfo = {"tiffinfo": {ExifTags.Base.NewSubfileType: 1}}
    PAGE.save(tmp_path / "photo", file_format, save_all=True, append_images=[preview])
    with Image.open(tmp_path / "photo") as saved_image:
        assert saved_image.n_frames == 2
    assert_opens_as(tmp_path / "photo", PAGE)


def test_open_grey_ignores_heif_thumbnail(tmp_path):
    PAGE.save(tmp_path / "photo.heic", thumbnails=[32])
    assert b"thmb" in (tmp_path / "photo.heic").read_bytes()
    assert_opens_as(tmp_path / "photo.heic", PAGE)


def test_open_grey_suggests_fix_for_pdf_and_directory(tmp_path):
    PAGE.save(tmp_path / "scan.pdf")
    assert_rejected(tmp_path / "scan.pdf", "a PDF; export")
    assert_rejected(tmp_path, "is a directory; pass the images")


def test_open_grey_rejects_missing_file(tmp_path):
    assert_rejected(tmp_path / "missing.png", "No such file")


@pytest.mark.parametrize(
    ("height", "cause"), [(10_000, "truncated"), (10_001, "120 megapixels"), (90_000, "120 megapixels")]
)
def test_pixel_limit_is_checked_before_decoding(tmp_path, height, cause):
    png = encode_image(PAGE.convert("1"), "PNG")
    header = encode_png_chunk(b"IHDR", struct.pack(">II", 12_000, height) + png[24:29])
    (tmp_path / "huge.png").write_bytes(png[:8] + header + png[33:60])
    assert_rejected(tmp_path / "huge.png", cause)
