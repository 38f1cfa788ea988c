"""Open fonts as a source of handwritten and printed glyphs. npm downloads them on first use."""

import io
import subprocess
import tarfile
import tomllib
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

Font = ImageFont.FreeTypeFont

FONT_CONFIG = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text(encoding="utf-8"))
CACHE_DIRECTORY = Path.home() / ".cache" / "mnist-book" / "fonts"
MATPLOTLIB_FONT_DIRECTORY = Path(matplotlib.get_data_path(), "fonts", "ttf")
HOLDOUT_INTERVAL = 6  # one handwriting font in this many is held out, to evaluate the pad's model
DIGIT_HEIGHT_PIXELS = 56  # at which a character is rasterized
MISSING_CHARACTER = "\U000f0000"  # every font renders this as its fallback glyph


def _load_scaled_font(font_bytes: bytes) -> Font:
    """Load a font at the size where its digits are ``DIGIT_HEIGHT_PIXELS`` high."""
    font = ImageFont.truetype(io.BytesIO(font_bytes), 100)
    boxes = [font.getmask(digit).getbbox() for digit in "2345678"]
    digit_height = np.median([bottom - top for _, top, _, bottom in boxes])
    return font.font_variant(size=round(100 * DIGIT_HEIGHT_PIXELS / digit_height))


def _load_font_family(family: str, styles: list[str]) -> list[Font]:
    """Return a font for each of ``styles`` that ``family`` has."""
    archive_path = CACHE_DIRECTORY / f"fontsource-{family}-{FONT_CONFIG['version']}.tgz"
    if not archive_path.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        package = f"@fontsource/{family}@{FONT_CONFIG['version']}"
        subprocess.run(["npm", "pack", "--silent", package], cwd=CACHE_DIRECTORY, check=True)
    member_names = {f"package/files/{family}-latin-{style}.woff" for style in styles}
    with tarfile.open(archive_path) as archive:
        font_files = (archive.extractfile(member) for member in archive if member.name in member_names)
        return [_load_scaled_font(file.read()) for file in font_files if file]


@cache
def load_handwriting_fonts(held_out: bool = False) -> list[Font]:
    all_families = FONT_CONFIG["handwriting"].split()
    families = [
        name for index, name in enumerate(all_families) if (index % HOLDOUT_INTERVAL == 0) == held_out
    ]
    return [font for family in families for font in _load_font_family(family, ["400-normal"])]


@cache
def load_bundled_fonts() -> list[Font]:
    """Return the fonts that are bundled with Matplotlib."""
    paths = [
        *MATPLOTLIB_FONT_DIRECTORY.glob("DejaVuS*[!y].ttf"),
        *MATPLOTLIB_FONT_DIRECTORY.glob("STIXGeneral*.ttf"),
    ]
    return [_load_scaled_font(path.read_bytes()) for path in sorted(paths)]


@cache
def load_print_fonts() -> list[Font]:
    styles = ["400-normal", "700-normal"]
    families = FONT_CONFIG["print"].split()
    return load_bundled_fonts() + [font for family in families for font in _load_font_family(family, styles)]


def _rasterize_character(character: str, font: Font) -> np.ndarray:
    """Return the ink mask of ``character``, with its baseline at half the image's height."""
    image = Image.new("L", (5 * DIGIT_HEIGHT_PIXELS, 5 * DIGIT_HEIGHT_PIXELS))
    origin = DIGIT_HEIGHT_PIXELS, 2.5 * DIGIT_HEIGHT_PIXELS
    ImageDraw.Draw(image).text(origin, character, 255, font, anchor="ls")
    return np.asarray(image) > 90


@cache
def get_glyph_points(character: str, font: Font, skeleton_only: bool) -> np.ndarray:
    """Return the points of ``character``, in coordinates where a digit extends from y = 0 to y = 1.

    If ``font`` lacks the character, the first bundled font is the fallback.
    """
    ink_mask = _rasterize_character(character, font)
    if not ink_mask.any() or np.array_equal(ink_mask, _rasterize_character(MISSING_CHARACTER, font)):
        ink_mask = _rasterize_character(character, load_bundled_fonts()[0])
    left, top, right, bottom = Image.fromarray(ink_mask).getbbox() or (0, 0, 1, 1)
    ink_mask = np.pad(ink_mask[top:bottom, left:right], 1)
    points = np.argwhere(skeletonize(ink_mask) if skeleton_only else ink_mask)[:, ::-1]
    points = points + np.array([-1, top - 1.5 * DIGIT_HEIGHT_PIXELS - 0.5])
    return (points / DIGIT_HEIGHT_PIXELS).astype(np.float32)
